# Distortions as an auxiliary task (Wang and others): a person's label from all of their posts,
# with and without the distortion head. Their eRisk and CLPsych data need an agreement, so this
# uses 500 people graded for suicide risk, and a small CNN in place of their BERT.
# It needs cssrs_users.csv in data/screening/, and GloVe in embeddings/.
#   icodle compare experiments/history.yaml
data:
  train: ../data/screening/cssrs_users.csv
  unit: person
  folds: 5
  dev_share: 0.15
embedding:
  source: ../embeddings/glove.6B.50d.txt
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
