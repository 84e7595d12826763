# The comparison of holographic.yaml on Dreaddit, whose passages show stress or none.
# It needs dreaddit.csv in data/screening/, and the extra `bert`.
#   icodle compare experiments/holographic-dreaddit.yaml
data:
  train: ../data/screening/dreaddit.csv
  group: post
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
