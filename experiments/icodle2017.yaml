# Zhao, Miao and Xing (2017): one convolution layer over word2vec, for Burns's ten forms.
# Our corpus stands in for their database. The Google News vectors are a 1.7 GB download.
#   icodle train experiments/icodle2017.yaml
#   icodle compare experiments/icodle2017.yaml    (adds CBOW vectors trained on the corpus)
data:
  train: corpus
text:
  lowercase: true
  expand_contractions: true
  keep_punctuation: true
embedding:
  source: word2vec-google-news-300
  width: 300
model:
  type: cnn
  filter_widths: [2, 3, 4, 5]
compare:
  embedding.source: [word2vec-google-news-300, corpus]
  seed: [1, 2, 3]
