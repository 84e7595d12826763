"""Write the table of sentence vectors that an experiment names, with Flair.

    pip install flair
    python examples/flair_vectors.py experiments/journaling-flair.yaml

A text's vector is the mean of its words' states in character language models (Akbik and others
2018). Any other encoder fits in the same way: write a row of `text` and `vector` for each text.
"""

import argparse
import json
from pathlib import Path

import torch
from flair.data import Sentence
from flair.embeddings import DocumentPoolEmbeddings, FlairEmbeddings

from icodle.data.dataset import load_dataset
from icodle.experiments.plan import read_plan
from icodle.output.folder import Output

BATCH = 64

parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
parser.add_argument("experiment")
parser.add_argument(
    "--models",
    nargs="+",
    default=["news-forward", "news-backward"],
    help="Flair's names for its language models, or files of your own",
)
options = parser.parse_args()

experiment = read_plan(options.experiment).experiment
if not experiment.embedding.source.endswith(".jsonl"):
    parser.error("set embedding.source to the .jsonl file to write")
table = Path(experiment.embedding.source)
output = Output(table.parent, f"vectors-{table.name}")
output.check([table.name])

parts = load_dataset(experiment.data).parts.values()
texts = sorted({row.text for rows in parts for row in rows}, key=lambda text: (len(text), text))
encoder = DocumentPoolEmbeddings([FlairEmbeddings(name) for name in options.models])

with output.writing() as new, (new / table.name).open("w", encoding="utf-8") as file:
    for start in range(0, len(texts), BATCH):
        batch = {text: Sentence(text) for text in texts[start : start + BATCH]}
        with torch.no_grad():
            encoder.embed(list(batch.values()))
        for text, sentence in batch.items():
            vector = [round(number, 6) for number in sentence.embedding.tolist()]
            print(json.dumps({"text": text, "vector": vector}), file=file)
print(f"{table}: {len(texts):,} texts, {encoder.embedding_length:,} dimensions")
