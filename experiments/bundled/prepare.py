"""Write the three files of data/bundled/ that experiments/bundled.yaml reads.

    python experiments/bundled/prepare.py

forums.jsonl joins labels.jsonl with the texts that it names by hash. thoughts.jsonl is the
benchmark's training split without its posts, which data/writing/ has with a label for each
sentence, and with half of its reframes and happy moments, which are easy.
unlabelled.jsonl has the sentences that today's bundled model finds most suspicious, since a teacher
is too slow to score them all, and none from a post that is also in dev or test.
"""

import argparse
import hashlib
import json
from collections.abc import Iterable, Iterator
from pathlib import Path

import icodle
from icodle.data.documents import Passage, read_passages
from icodle.data.duplicates import duplicate_key

HERE = Path(__file__).parent
SOURCES = (
    "unlabelled/sentences.txt.gz",
    "screening/cssrs_users.csv",
    "screening/dreaddit.csv",
    "screening/komati.xlsx",
)
UNLABELLED = 62_000
ONE_IN = {"thought": 1, "span": 1, "reframe": 2, "everyday": 2}


def text_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def read(path: Path) -> list[dict]:
    with path.open(encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def write(path: Path, rows: Iterable[dict]) -> None:
    path.parent.mkdir(exist_ok=True, parents=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")


def sentences(path: Path) -> set[str]:
    return {
        duplicate_key(entry["text"][each["start"] : each["end"]])
        for entry in read(path)
        for each in entry["sentences"]
    }


def unlabelled(data: Path, passages: list[Passage]) -> list[dict]:
    held_out = sentences(data / "writing/dev.jsonl") | sentences(data / "writing/test.jsonl")
    telling = {text for text in held_out if len(text) > 30}
    names = "writing/train", "writing/selected", "bundled/forums"
    seen = held_out.union(*(sentences(data / f"{name}.jsonl") for name in names))
    found = []
    analyses = icodle.load().analyze_many(passage.text for passage in passages)
    for passage, analysis in zip(passages, analyses, strict=True):
        keys = [duplicate_key(each.text) for each in analysis.sentences]
        for key, each in zip(keys, analysis.sentences, strict=True):
            if key not in seen and 3 <= len(key.split()) <= 45 and telling.isdisjoint(keys):
                seen.add(key)
                row = {"text": each.text, "group": passage.group or passage.id}
                found.append((each.risk + each.score, row))
    found.sort(key=lambda pair: -pair[0])
    return [row for _, row in found[:UNLABELLED]]


def forums(passages: list[Passage]) -> Iterator[dict]:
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
    every = [passage for source in SOURCES for passage in read_passages(data / source)]
    write(data / "bundled/forums.jsonl", forums(every))
    write(data / "bundled/unlabelled.jsonl", unlabelled(data, every))
    write(data / "bundled/thoughts.jsonl", thoughts(data))
