# Three embeddings, each under a linear model, a CNN and an LSTM. It downloads nothing.
# The bundled vectors have a head start here: they were trained on this corpus, among other data.
#   icodle compare experiments/embeddings.yaml
data:
  train: corpus
  limit: 4000   # About the size of a study's own data. Remove it to use every row.
compare:
  embedding.source:
    - random
    - corpus    # word2vec, trained on the training rows
    - bundled   # Add a published set, such as glove-wiki-gigaword-300, or a file of your own.
  model.type: [logistic, cnn, lstm]
  seed: [1]     # List more to average over them.
