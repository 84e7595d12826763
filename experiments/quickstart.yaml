# Fine-tunes the bundled CNN on a sample of our corpus. It downloads nothing.
# To adapt it to your own writers, put your table in data.train and remove data.limit.
start_from: bundled
data:
  train: corpus
  limit: 2000
training:
  epochs: 3
