name: search
seed: 1
data:
  text:
  labels: []
  votes: []
  group:
  none: []
  unit:
  train:
  - ../rows.csv
  dev: []
  test: []
  classes: []
  keep: []
  limit:
  weights: {}
  dev_share: 0.3
  test_share: 0.15
  split_by: group
  split_seed: 0
  folds:
  fold: 0
text:
  lowercase: true
  expand_contractions: true
  keep_punctuation: true
  min_count: 3
embedding:
  source: bundled
  trainable: true
  width:
  words: 20000
  static: false
  pooling: mean
model:
  type: naive_bayes
  features: tfidf
  ngrams: 2
  max_features:
  stop_words: true
  alpha:
  - 0.03
  - 0.3
  - 1.0
training:
  epochs: 15
  patience: 3
  batch_size: 50
  optimizer: adam
  learning_rate:
  vector_learning_rate: 0.001
  schedule: constant
  balance: 0.5
thresholds:
  flag:
  risk:
start_from:
distillation:
quantize: false
risk: bundled
