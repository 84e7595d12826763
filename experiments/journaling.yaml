# Mostafa, El Bolock and Abdennadher (2021): three classes of journal sentences.
# Our corpus, with its fixed parts, stands in for their 2,409 sentences split 80/20. MiniLM stands
# in for their BERT and needs the extra `bert`. It downloads that, and GloVe (528 MB).
# journaling-flair.yaml has their Flair row.
#   icodle compare experiments/journaling.yaml
#   icodle tune experiments/journaling.yaml
data:
  train: corpus
  keep: [none, overgeneralization, should_statements]
text:
  lowercase: true
  keep_punctuation: false
embedding:
  source: glove-wiki-gigaword-300
model:
  type: lstm
  spatial_dropout: 0.2
  bidirectional: false
training:
  epochs: 15
  batch_size: 25
compare:
  # Counts and TF-IDF use no embedding, so each of those models is run only once.
  embedding.source:
    - glove-wiki-gigaword-100
    - glove-wiki-gigaword-300
    - hf:sentence-transformers/all-MiniLM-L6-v2
  model:
    - {type: logistic, features: counts}
    - {type: logistic, features: tfidf}
    - {type: logistic, features: pooled}
    - {type: svm, features: counts}
    - {type: svm, features: tfidf}
    - {type: svm, features: pooled}
    - {type: naive_bayes, features: counts}
    - {type: naive_bayes, features: tfidf}
    - {type: cnn, filter_widths: [3, 4, 5], spatial_dropout: 0}
    - {type: lstm}
  seed: [1, 2, 3]
# Their best were batches of 10, softplus and RMSprop for the CNN, and batches of 25, softmax
# and Adam for the LSTM. The activation here is the hidden one, never the output's.
tune:
  training.epochs: [5, 10, 15, 20]
  training.batch_size: [10, 15, 20, 25, 30, 35]
  model.activation: [relu, tanh, sigmoid, softplus, softmax]
  training.optimizer: [adam, rmsprop, sgd]
