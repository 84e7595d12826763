# A student of the bundled model that gives up some quality for speed.
name: small
risk: learn
quantize: true
data:
  train: [corpus, ../data/benchmark/train.jsonl]
  dev: [corpus, ../data/benchmark/dev.jsonl]
  test: [corpus, ../data/benchmark/test.jsonl]
embedding:
  width: 32
model:
  type: cnn
  filter_widths: [3]
  filters: 64
  hidden: 64
  dropout: 0
  spatial_dropout: 0
training:
  epochs: 6
  batch_size: 512
  learning_rate: 0.006
  vector_learning_rate: 0.004
  schedule: decay
  balance: 0
distillation:
  teacher: bundled
  unlabelled: ../data/unlabelled/sentences.txt.gz
  augmented: 500000
