"""Write the two files of data/bundled/ that experiments/bundled.yaml reads.

    python experiments/bundled/prepare.py

forums.jsonl joins labels.jsonl with the texts that it names by hash. thoughts.jsonl is the
benchmark's training split without its posts, which data/writing/ has with a label for each
sentence, and with a quarter of its reframes and happy moments, which are easy.
"""

import argparse
import hashlib
import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from icodle.data.documents import read_passages

HERE = Path(__file__).parent
SOURCES = (
    "unlabelled/sentences.txt.gz",
    "screening/cssrs_users.csv",
    "screening/dreaddit.csv",
    "screening/komati.xlsx",
)
ONE_IN = {"thought": 1, "span": 1, "reframe": 4, "everyday": 4}


def text_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def read(path: Path) -> list[dict]:
    with path.open(encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def write(path: Path, rows: Iterable[dict]) -> None:
    path.parent.mkdir(exist_ok=True, parents=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")


def forums(data: Path) -> Iterator[dict]:
    passages = (passage for source in SOURCES for passage in read_passages(data / source))
    texts = {text_hash(passage.text): passage.text for passage in passages}
    for entry in read(HERE / "labels.jsonl"):
        yield entry | {"text": texts[entry["id"]]}


def thoughts(data: Path) -> Iterator[dict]:
    rows = read(data / "benchmark/train.jsonl")
    for kind, step in ONE_IN.items():
        yield from [row for row in rows if row["kind"] == kind][::step]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", default=HERE.parents[1] / "data")
    data = parser.parse_args().data
    write(data / "bundled/forums.jsonl", forums(data))
    write(data / "bundled/thoughts.jsonl", thoughts(data))
