# Five embeddings, each under a linear model, a CNN and an LSTM, on other people's data.
# It needs data/benchmark/, which `python benchmarks/rebuild.py benchmark` makes from the files of
# PatternReframe, Therapist Q&A and HappyDB. That command says where to get each.
# It downloads GloVe (69 MB) and MiniLM, which needs the extra `bert`. docs/results.md says how to
# make embeddings/explosion.300d.bin; without it, the other rows still run.
#   icodle compare experiments/benchmark.yaml
data:
  train: ../data/benchmark/train.jsonl
  dev: ../data/benchmark/dev.jsonl
  test: ../data/benchmark/test.jsonl
compare:
  embedding.source:
    - random
    - corpus
    - glove-wiki-gigaword-50
    - ../embeddings/explosion.300d.bin
    - hf:sentence-transformers/all-MiniLM-L6-v2
  model.type: [logistic, cnn, lstm]
  seed: [1]    # List more to average over them; each adds about 20 minutes on two cores.
