# Holographic features for depression in posts, and what each part of the method adds.
# It needs komati.xlsx in data/screening/, and the extra `bert`.
#   icodle train experiments/holographic.yaml
#   icodle compare experiments/holographic.yaml
data:
  train: ../data/screening/komati.xlsx
model:
  type: holographic
compare:
  model:
    - {type: naive_bayes, max_features: 5000, stop_words: false}
    - {type: holographic, lexical: none}
    - {type: holographic, lexical: plain}
    - {type: holographic, lexical: bound}
    - {type: holographic, lexical: none, distortions: true}
    - {type: cnn}
