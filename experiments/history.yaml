# Distortions as an auxiliary task (Wang and others): a person's label from all of their posts,
# with and without the distortion head. Their eRisk and CLPsych data need an agreement, so this
# uses 500 people graded for suicide risk, and a small CNN in place of their BERT.
# It downloads GloVe (69 MB), and needs data/screening/cssrs_users.csv. To make that, save
# 500_Reddit_users_posts_labels.csv from https://zenodo.org/record/2667859 in data/sources/.
#   python benchmarks/rebuild.py cssrs
#   icodle compare experiments/history.yaml
data:
  train: ../data/screening/cssrs_users.csv
  unit: person
  folds: 5
  dev_share: 0.15
embedding:
  source: glove-wiki-gigaword-50
  trainable: false  # On so few people, trained vectors learn each of them by heart.
model:
  type: history
  encoder: {type: cnn, filter_widths: [1, 2, 3], filters: 32, dropout: 0.2}
training:
  epochs: 25
  patience: 6
  learning_rate: 0.002
compare:
  model.distortion_weight: [0, 1]
