# The LSTM with default settings, on our corpus and the bundled word vectors. It downloads nothing.
#   icodle train experiments/lstm.yaml
# For your own data, add: --set data.train=FILE --set embedding.source=glove-wiki-gigaword-300
data:
  train: corpus
embedding:
  source: bundled
model:
  type: lstm
