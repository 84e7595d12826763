# The CNN with default settings, on our corpus and the bundled word vectors. It downloads nothing.
#   icodle train experiments/cnn.yaml
# For your own data, add: --set data.train=FILE --set embedding.source=glove-wiki-gigaword-300
data:
  train: corpus
embedding:
  source: bundled
model:
  type: cnn
