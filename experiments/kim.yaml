# Kim (2014): a sentence CNN over random, frozen, trained and two-channel word2vec vectors.
# The Google News vectors are a 1.7 GB download; --set embedding.source=FILE uses others.
#   icodle compare experiments/kim.yaml
# His data sets are read as they are:
#   icodle compare experiments/kim.yaml --set data.train=TREC.train.all --set data.test=TREC.test.all
#   icodle compare experiments/kim.yaml --set data.train=custrev.all --set data.folds=10
# He trained with Adadelta, which is --set training.optimizer=adadelta, and with no adversarial
# training, which is --set training.adversarial=0.
data:
  train: corpus
  dev_share: 0.1
text:
  min_count: 1    # As in the paper. A model that you share should keep the default.
embedding:
  source: word2vec-google-news-300
  words: 100000   # He had a vector for nearly every word of the test rows.
model:
  type: cnn
  filter_widths: [3, 4, 5]
  filters: 100
  dropout: 0.5
  spatial_dropout: 0
  max_norm: 3
training:
  batch_size: 50
compare:
  embedding:
    - {source: random, width: 300}
    - {trainable: false}
    - {trainable: true}
    - {trainable: both}
