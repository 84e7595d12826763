# Five embeddings, each under a linear model, a CNN and an LSTM.
# It needs the benchmark in data/, two vector files in embeddings/, and the extra `bert`.
#   icodle compare experiments/embeddings.yaml
data:
  train: ../data/benchmark/train.jsonl
  dev: ../data/benchmark/dev.jsonl
  test: ../data/benchmark/test.jsonl
compare:
  embedding.source:
    - random
    - corpus
    - ../embeddings/glove.6B.50d.txt
    - ../embeddings/explosion.300d.bin
    - hf:sentence-transformers/all-MiniLM-L6-v2
  model.type: [logistic, cnn, lstm]
  seed: [1]    # List more to average over them; each adds about 20 minutes on two cores.
