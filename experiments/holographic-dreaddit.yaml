# The comparison of holographic.yaml on Dreaddit, whose passages show stress or none.
# It downloads e5-small-v2, and needs the extra `bert` and data/screening/dreaddit.csv. To make that, save
# dreaddit-train.csv from https://www.cs.columbia.edu/~eturcan/data/dreaddit.zip in data/sources/.
#   python benchmarks/rebuild.py dreaddit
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
