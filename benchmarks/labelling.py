"""Whether `icodle data review` finds planted errors, and `data label --next` beats a random pick.

Both commands run as a user would run them, on the benchmark's training split. What is learnt from
the picked rows is measured on the test split, by another kind of model than picked them.
"""

import csv
import random
from argparse import ArgumentParser
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from statistics import mean, stdev
from tempfile import TemporaryDirectory
from typing import NamedTuple

import score
from benchmark_data import add_arguments
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, f1_score
from sklearn.pipeline import make_pipeline

from icodle import progress
from icodle.cli import app
from icodle.data.spreadsheets import write_csv
from icodle.output.columns import aligned

FLIPPED = 0.1
START, STEP, ROUNDS = 200, 200, 4


class Item(NamedTuple):
    text: str
    label: str
    group: str


Labelled = dict[str, Item]


def read(path: Path, kind: str | None) -> Labelled:
    rows = [row for row in score.read(path) if kind in (None, row["kind"])]
    return {r["id"]: Item(r["text"], (r["labels"] or ["none"])[0], r["group"]) for r in rows}


def listed_ids(rows: Labelled, command: str, sheet: str, *options: object) -> list[str]:
    """Those on the sheet that a `data` command writes for these rows."""
    with TemporaryDirectory() as folder, redirect_stdout(StringIO()), progress.quiet():
        table = Path(folder, "rows.csv")
        write_csv(table, ("id", *Item._fields), ((id, *row) for id, row in rows.items()))
        words = "data", command, table, "--out", folder, *options
        app([*map(str, words)], standalone_mode=False)
        with Path(folder, sheet).open(encoding="utf-8-sig", newline="") as file:
            return [row["id"] for row in csv.DictReader(file)]


def planted_errors_found(rows: Labelled, seed: int) -> list[float]:
    """The share of flipped rows in the top 50, and in as many top rows as were flipped."""
    generator, classes = random.Random(seed), sorted({row.label for row in rows.values()})
    flipped = {
        id: rows[id]._replace(label=generator.choice([c for c in classes if c != rows[id].label]))
        for id in generator.sample(list(rows), round(FLIPPED * len(rows)))
    }
    top = listed_ids(rows | flipped, "review", "review.csv", "--top", len(flipped), "--seed", seed)
    return [sum(id in flipped for id in top[:size]) / size for size in (50, len(flipped))]


def picked(rows: Labelled, seed: int) -> dict[str, list[str]]:
    """The ids that each method labels, from the same start."""
    shuffled = random.Random(seed).sample(list(rows), len(rows))
    chosen = shuffled[:START]
    for _ in range(ROUNDS):
        sheet = {id: row._replace(label="") for id, row in rows.items()} | {
            id: rows[id] for id in chosen
        }
        chosen += listed_ids(sheet, "label", "next.csv", "--next", STEP, "--seed", seed)
    return {"random": shuffled[: len(chosen)], "--next": chosen}


def learnt(train: list[Item], test: Labelled) -> list[float]:
    """Macro F1 and accuracy."""
    model = make_pipeline(
        TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True),
        LogisticRegression(C=10, class_weight="balanced", max_iter=300),
    )
    texts, truth, _ = zip(*test.values(), strict=True)
    predicted = model.fit([row.text for row in train], [row.label for row in train]).predict(texts)
    return [f1_score(truth, predicted, average="macro"), accuracy_score(truth, predicted)]


def spread(runs: list[list[float]]) -> list[str]:
    return [f"{mean(each):.3f} ± {stdev(each):.3f}" for each in zip(*runs, strict=True)]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("--kind", help="only the rows of one kind, such as thought")
    parser.add_argument("--part", default="test", choices=["dev", "test"])
    parser.add_argument("--seeds", type=int, default=5)
    options = parser.parse_args()
    rows, test = (read(options.data / f"{p}.jsonl", options.kind) for p in ("train", options.part))
    seeds = range(options.seeds)

    print(f"{len(rows):,} rows. The mean and standard deviation of {len(seeds)} seeds.\n")
    found = spread([planted_errors_found(rows, seed) for seed in seeds])
    print(*aligned([("", "top 50", f"top {FLIPPED:.0%}"), ("planted errors", *found)]), sep="\n")

    picks = [picked(rows, seed) for seed in seeds]
    runs = {way: [learnt([rows[id] for id in p[way]], test) for p in picks] for way in picks[0]}
    table = [(f"{START + ROUNDS * STEP:,} labels", "macro F1", "accuracy")]
    print("", *aligned([*table, *((way, *spread(each)) for way, each in runs.items())]), sep="\n")
    wins = sum(ours[0] > other[0] for other, ours in zip(*runs.values(), strict=True))
    print(f"--next has the higher macro F1 with {wins} of {len(seeds)} seeds.")


if __name__ == "__main__":
    main()
