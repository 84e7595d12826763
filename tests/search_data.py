"""A small labelled file and an experiment over it, for the tests of tuning and clusters."""

import json
import random

from icodle.data.spreadsheets import write_csv

WORDS = {"fruit": "apple pear plum fig lime", "tool": "saw drill axe file vice"}
FILLER = ["the", "a", "my", "old", "new", "red", "big", "small", "fine", "good", "near", "far"]
FILLER += ["lost", "found", "kept", "sold"]


def write_data(path, seed=0, rows=160):
    """A fifth of the labels are wrong, so that settings score differently."""
    rng, table = random.Random(seed), []
    for _ in range(rows):
        label = rng.choice(list(WORDS))
        words = [rng.choice(WORDS[label].split()), *rng.choices(FILLER, k=5)]
        table.append([" ".join(words), label if rng.random() < 0.6 else rng.choice(list(WORDS))])
    write_csv(path, ["text", "label"], table)


def write_experiment(folder, **sections):
    if not (folder / "rows.csv").exists():
        write_data(folder / "rows.csv")
    usual = {"data": {"train": "rows.csv", "dev_share": 0.3}, "model": {"type": "naive_bayes"}}
    path = folder / "search.yaml"
    path.write_text(json.dumps(usual | sections, indent=1))
    return path
