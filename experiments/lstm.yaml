# The LSTM with default settings, on the benchmark (docs/results.md describes its files).
data:
  train: ../data/benchmark/train.jsonl
  dev: ../data/benchmark/dev.jsonl
  test: ../data/benchmark/test.jsonl
embedding:
  source: ../embeddings/explosion.300d.bin
model:
  type: lstm
