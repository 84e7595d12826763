# Rebuilds the bundled model: a RoBERTa-large teacher, distilled into a small CNN.
name: bundled
risk: learn
quantize: true
data:
  train: [corpus, ../data/benchmark/train.jsonl]
  dev: [corpus, ../data/benchmark/dev.jsonl]
  test: [corpus, ../data/benchmark/test.jsonl]
text:
  min_count: 5
embedding:
  source: ../embeddings/explosion.300d.bin
  width: 64
  words: 12000
model:
  type: cnn
  dilations: [1, 2, 4, 8]
  filter_widths: [1]
  filters: 256
  hidden: 256
  dropout: 0.05
  spatial_dropout: 0.05
training:
  epochs: 8
  patience: 8
  batch_size: 2048
  learning_rate: 0.005
  vector_learning_rate: 0.003
  schedule: decay
  balance: 0
thresholds:       # Chosen on dev: few false alarms for distortions, and few misses for risk.
  flag: 0.55
  risk: 0.15
distillation:
  teacher:
    embedding: {source: "hf:FacebookAI/roberta-large"}
    model: {type: transformer, precision: mixed_bfloat16}
    training: {epochs: 3, batch_size: 64, learning_rate: 2e-5, optimizer: adamw}
  unlabelled:
    - ../data/benchmark/train.jsonl
    - ../data/unlabelled/sentences.txt.gz
    - ../data/screening/cssrs_users.csv
    - ../data/screening/dreaddit.csv
    - ../data/screening/komati.xlsx
  augmented: 2000000
