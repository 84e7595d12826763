# de Filippis: 300 sentences from templates, 100 TF-IDF features and three classic models.
# Split by row, a test sentence's template has been trained on. Split by group, it has not.
#   icodle compare experiments/templates.yaml
name: templates
data:
  train: templates
  folds: 5          # with dev_share, each fold is split 60/20/20
  dev_share: 0.2
text:
  public: true
  min_count: 1      # the text is public, and each template counts as one writer
model:
  type: logistic
  features: tfidf
  ngrams: 2
  max_features: 100
  trees: 50
  depth: 10
compare:
  data.split_by: [row, group]
  model.type: [logistic, svm, forest]
