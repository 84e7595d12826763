# Holographic features for depression in posts, and what each part of the method adds.
# It downloads e5-small-v2, and needs the extra `bert` and data/screening/komati.xlsx. To make that, save
# Suicide_Detection.csv from https://www.kaggle.com/datasets/nikhileswarkomati/suicide-watch in data/sources/.
#   pip install xlsxwriter
#   python benchmarks/rebuild.py komati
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
