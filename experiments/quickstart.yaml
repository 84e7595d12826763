# A CNN over word2vec vectors, on our corpus. `make quickstart` runs it, and first trains the vectors:
#   icodle embeddings train icodle/data/corpus/train.jsonl --out embeddings/quickstart.bin
# To make it your own, put your table in data.train, and any word2vec or GloVe file in embedding.source.
data:
  train: corpus
embedding:
  source: ../embeddings/quickstart.bin
model:
  type: cnn
training:
  epochs: 3
