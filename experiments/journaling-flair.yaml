# The Flair row of Mostafa, El Bolock and Abdennadher (2021): linear models over pooled Flair vectors.
# It needs embeddings/flair.jsonl. This makes it, and downloads Flair's two news models:
#   pip install flair
#   python examples/flair_vectors.py experiments/journaling-flair.yaml
#   icodle compare experiments/journaling-flair.yaml
data:
  train: corpus
  keep: [none, overgeneralization, should_statements]
  limit: 2000   # About as many as they had.
embedding:
  source: ../embeddings/flair.jsonl
model:
  type: logistic
compare:
  model.type: [logistic, svm]
