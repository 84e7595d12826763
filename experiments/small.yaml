# A student of the bundled model that gives up some quality for speed.
# It needs data/writing/, which `python benchmarks/rebuild.py writing` makes from its makers' files.
# That command says where to get each. data/unlabelled/sentences.txt.gz may be any sentences that
# people wrote, one a line; ours had 128,000 from the sets on the bundled model's card.
#   icodle train experiments/small.yaml
name: small
risk: learn
quantize: true
data:
  train: [corpus, ../data/writing/train.jsonl, ../data/writing/selected.jsonl]
  dev: ../data/writing/dev.jsonl
  test: ../data/writing/test.jsonl
  weights: {corpus: 0.3}
text:
  public: true
embedding:
  width: 32
model:
  type: cnn
  filter_widths: [3]
  filters: 64
  hidden: 64
  dropout: 0
  spatial_dropout: 0
training:
  epochs: 6
  batch_size: 512
  learning_rate: 0.006
  vector_learning_rate: 0.004
  schedule: decay
  balance: 0
distillation:
  teacher: bundled
  unlabelled: ../data/unlabelled/sentences.txt.gz
  augmented: 50000
# Chosen on dev. Left to itself, so small a network would give a third of harmless entries the notice.
thresholds: {risk: 0.5}
