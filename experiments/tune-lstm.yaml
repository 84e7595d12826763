# The search of Mostafa, El Bolock and Abdennadher (2021), on our corpus: their three classes,
# and about as many training sentences as they had. It uses GloVe's 50 dimensions where they used
# 100 and 300. That is a 69 MB download.
#   icodle tune experiments/tune-lstm.yaml
data:
  train: corpus
  keep: [none, overgeneralization, should_statements]
  limit: 2000
embedding:
  source: glove-wiki-gigaword-50
model:
  type: lstm
  spatial_dropout: 0.2
tune:
  training.epochs: [5, 10, 15]
  training.batch_size: [35, 25, 10]
  model.activation: [relu, tanh, softplus, softmax]
  training.optimizer: [adam, rmsprop, sgd]
