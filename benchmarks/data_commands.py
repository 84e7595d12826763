"""CPU time and peak memory of the commands for one's own data, by the number of rows.

A row is a text of the benchmark with its label, and then an unlabelled sentence to make it new.
"""

import os
import random
from argparse import ArgumentParser
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import score
from benchmark_data import add_arguments
from processes import ICODLE, measure, rounded

from icodle.data.documents import read_passages
from icodle.data.spreadsheets import write_csv
from icodle.forms import FORMS
from icodle.output.columns import aligned

COMMANDS = (
    "data check rows.csv --votes a --votes b --votes c",
    "data review rows.csv",
    "data label tenth.csv --next 100 --out quick",
    "data label tenth.csv --next 100 --model fast --out fast",
    "evaluate rows.csv --model fast --rename labeling=null",
)


def write_tables(folder: Path, rows: list[dict], sentences: list[str]) -> None:
    """rows.csv has three raters' columns, and tenth.csv a label on every tenth row."""
    generator, table = random.Random(0), []
    for row, sentence in zip(cycle(rows), sentences):
        label = (row["labels"] or ["none"])[0]
        raters = [generator.choice([label, label, generator.choice(list(FORMS))]) for _ in "abc"]
        table.append((f"{row['text']} {sentence}", label, *raters))
    write_csv(
        folder / "tenth.csv",
        ("text", "label"),
        (r[: 1 if n % 10 else 2] for n, r in enumerate(table)),
    )
    write_csv(folder / "rows.csv", ("text", "label", "a", "b", "c"), table)


def cpu_seconds() -> float:
    return os.times().children_user + os.times().children_system


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    add_arguments(parser, texts=True)
    parser.add_argument("--rows", type=int, nargs="+", default=[1_000, 100_000])
    options = parser.parse_args()
    rows = score.read(options.data / "train.jsonl")
    random.Random(0).shuffle(rows)
    texts = options.texts or options.data.parent / "unlabelled" / "sentences.txt.gz"

    table = [["command"], *([command] for command in COMMANDS)]
    for size in options.rows:
        table[0] += [f"{size:,} rows, s", "MB"]
        with TemporaryDirectory() as folder:
            write_tables(Path(folder), rows, [p.text for p in islice(read_passages(texts), size)])
            for line in table[1:]:
                before = cpu_seconds()
                usage = measure(*ICODLE, *line[0].split(), folder=Path(folder))
                line += [rounded(cpu_seconds() - before), f"{usage.megabytes:,}"]
    print(*aligned(table), sep="\n")


if __name__ == "__main__":
    main()
