# Makes the bundled model. Its card says where data/ comes from; run bundled/prepare.py first.
name: bundled
risk: learn
quantize: true
data:
  train:
    - corpus
    - ../data/writing/train.jsonl
    - ../data/writing/selected.jsonl
    - ../data/bundled/forums.jsonl
    - ../data/bundled/thoughts.jsonl
  dev: ../data/writing/dev.jsonl
  test: ../data/writing/test.jsonl
  weights: {corpus: 0.6, thoughts.jsonl: 2}
text:
  public: true
embedding:
  source: hf:sentence-transformers/all-MiniLM-L6-v2
  static: true
  width: 64
  words: 14000
model:
  type: cnn
  dilations: [1, 2, 4, 8]
  filter_widths: [1]
  filters: 256
  hidden: 256
  dropout: 0.1
  spatial_dropout: 0.1
training:
  epochs: 9
  patience: 9
  batch_size: 256
  learning_rate: 0.003
  vector_learning_rate: 0.002
  schedule: decay
  balance: 0
distillation:
  teacher:
    embedding: {source: "hf:FacebookAI/roberta-base"}
    model: {type: transformer, precision: mixed_bfloat16, frozen_layers: 4}
    training: {epochs: 1, epoch_size: 84000, batch_size: 48, learning_rate: 5e-5, balance: 0}
  trusted: corpus
  unlabelled: ../data/bundled/unlabelled.jsonl
  unpunctuated: 0.25
  temperature: 1
reader:
  training:
    epochs: 12
    epoch_size: 140000
    batch_size: 16
    learning_rate: 0.004
    vector_learning_rate: 0.002
    schedule: decay
  end: 0.22
  risk: 0.35
second_stage:
  layers: 5
  precision: mixed_bfloat16
  training:
    epochs: 5
    patience: 5
    epoch_size: 120000
    batch_size: 64
    learning_rate: 0.00015
    vector_learning_rate: 0.0003
    schedule: decay
    balance: 0
  score: [0.14, 0.999]
  risk: [0.2, 0.75]
  weight: 0.8
  alone: {flag: 0.25, risk: 0.5, detector: 0.4}
# Chosen on dev. For risk, a miss costs more than a false notice.
thresholds: {flag: 0.24, risk: 0.4, detector: 0.55}
