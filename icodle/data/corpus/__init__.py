"""Our corpus of the ten forms: model-written and model-labelled. README.md is its card."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import msgspec

from icodle.data.rows import Row

PARTS = ("train", "dev", "test")


class Item(msgspec.Struct, frozen=True, omit_defaults=True):
    id: str
    text: str
    labels: tuple[str, ...]
    kind: str
    """`distorted`, `risk`, or the kind of near miss."""
    response: str | None = None
    """A rational response to a distorted thought."""
    entry: str | None = None
    """The journal entry that this sentence is part of."""


@cache
def items(part: str) -> list[Item]:
    lines = Path(__file__).with_name(f"{part}.jsonl").read_bytes()
    return msgspec.json.Decoder(Item).decode_lines(lines)


def rows() -> Iterator[Row]:
    """Every sentence, and every response as an undistorted row."""
    for part in PARTS:
        for number, item in enumerate(items(part), 1):
            texts = {item.id: (item.text, item.labels)}
            if item.response:
                texts[f"{item.id}-response"] = (item.response, ())
            for name, (text, labels) in texts.items():
                group, risk = item.entry or item.id, item.kind == "risk"
                yield Row(name, text, labels, {}, group, None, risk, part, "corpus", number)
