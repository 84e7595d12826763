"""Sentences made by filling in templates, for showing what shared templates do to a score."""

import random
from collections.abc import Iterator
from itertools import chain, islice, product, zip_longest
from pathlib import Path
from string import Formatter

from icodle.data.labels import NONE
from icodle.data.rows import Row
from icodle.errors import IcodleError

ROWS = 300
DISTORTED_SHARE = 117 / 300


def rows(count: int = ROWS, seed: int = 0) -> list[Row]:
    """Different sentences, spread evenly over the forms. Each row's group is its template."""
    from ruamel.yaml import YAML

    written = YAML(typ="safe").load(Path(__file__).with_name("templates.yaml"))
    generator = random.Random(seed)
    by_label = {
        label: _round_robin(
            [
                _filled(f"{label}-{number}", template, label, written["slots"], generator)
                for number, template in enumerate(templates, 1)
            ]
        )
        for label, templates in written["templates"].items()
    }
    neutral = by_label.pop(NONE)
    distorted = round(count * DISTORTED_SHARE)
    made = [
        *islice(_round_robin(list(by_label.values())), distorted),
        *islice(neutral, count - distorted),
    ]
    if len(made) < count:
        raise IcodleError(f"The templates cannot make {count:,} different rows. Ask for fewer.")
    generator.shuffle(made)
    return made


def _round_robin(queues: list[Iterator[Row]]) -> Iterator[Row]:
    return filter(None, chain.from_iterable(zip_longest(*queues)))


def _filled(
    name: str, template: str, label: str, slots: dict[str, list[str]], generator: random.Random
) -> Iterator[Row]:
    """Every filling of one template, in random order."""
    names = [slot for _, slot, _, _ in Formatter().parse(template) if slot]
    fillings = list(product(*(slots[slot] for slot in names)))
    generator.shuffle(fillings)
    labels = () if label == NONE else (label,)
    for number, words in enumerate(fillings, 1):
        text = template.format(**dict(zip(names, words, strict=True)))
        yield Row(
            f"{name}-{number}", text[0].upper() + text[1:], labels, {}, name, source="templates"
        )
