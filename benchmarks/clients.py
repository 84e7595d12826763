"""What a user of each interface runs: python clients.py CLIENT FILE TARGET.

FILE is a CSV with a column of text, read a batch at a time. TARGET is the model's name, the
SavedModel's folder, or the server's address and its limits on texts and characters.
"""

import csv
import json
import sys
from collections.abc import Iterator
from http.client import HTTPConnection
from itertools import islice
from pathlib import Path

BATCH = 1_000
REFUSED = 3


def batches(texts: Iterator[str]) -> Iterator[list[str]]:
    while batch := list(islice(texts, BATCH)):
        yield batch


def predict(texts: Iterator[str], name: str) -> None:
    import icodle

    model = icodle.load(name)
    for batch in batches(texts):
        model.predict(batch)


def analyze_many(texts: Iterator[str], name: str) -> None:
    import icodle

    for _ in icodle.load(name).analyze_many(texts):
        pass


def saved_model(texts: Iterator[str], folder: str) -> None:
    from contenders.icodle_saved_model import load

    classify = load(Path(folder))
    for batch in batches(texts):
        classify(batch)


def http(texts: Iterator[str], address: str, max_texts: str, max_characters: str) -> None:
    """Each request is as full as the limits allow. Replies are read, but not parsed."""
    connection = HTTPConnection(address)

    def post(batch: list[str]) -> None:
        body = json.dumps({"texts": batch}, ensure_ascii=False).encode()
        connection.request("POST", "/v1/analyze", body, {"Content-Type": "application/json"})
        response = connection.getresponse()
        reply = response.read()
        if response.status != 200:
            sys.exit(REFUSED if response.status == 413 else reply.decode())

    batch, size, limits = [], 0, (int(max_texts), int(max_characters))
    for text in texts:
        if batch and (len(batch) == limits[0] or size + len(text) > limits[1]):
            post(batch)
            batch, size = [], 0
        batch.append(text)
        size += len(text)
    post(batch)


if __name__ == "__main__":
    name, path, *target = sys.argv[1:]
    client = {each.__name__: each for each in (predict, analyze_many, saved_model, http)}[name]
    csv.field_size_limit(sys.maxsize)
    with Path(path).open(encoding="utf-8", newline="") as file:
        client((text for _, text in islice(csv.reader(file), 1, None)), *target)
