name: quantized
seed: 1
data:
  text:
  labels: []
  votes: []
  group:
  none: []
  unit:
  train:
  - ../weather.csv
  dev:
  - ../weather.csv
  test:
  - ../weather.csv
  classes: []
  keep: []
  limit:
  weights: {}
  dev_share: 0.1
  test_share: 0.15
  split_by: group
  split_seed: 0
  folds:
  fold: 0
text:
  lowercase: true
  expand_contractions: true
  keep_punctuation: true
  min_count: 1
embedding:
  source: random
  trainable: true
  width: 4
  words: 20000
  static: false
  pooling: mean
model:
  type: cnn
  activation: relu
  dropout: 0.0
  hidden:
  max_norm:
  filter_widths:
  - 2
  - 3
  filters: 4
  dilations:
  - 2
  levels: 0
  spatial_dropout: 0.0
training:
  epochs: 8
  patience: 8
  batch_size: 3
  optimizer: adam
  learning_rate: 0.05
  vector_learning_rate: 0.05
  schedule: constant
  balance: 0.5
thresholds:
  flag:
  risk:
start_from:
distillation:
quantize: true
risk: bundled
