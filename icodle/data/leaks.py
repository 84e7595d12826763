"""What the parts of a data set have in common, and should not."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from icodle.data.duplicates import clusters, near_duplicates
from icodle.data.rows import Row

_CITED = 3


@dataclass(frozen=True)
class Leak:
    part: str
    other: str
    shared: str
    """What the rows have in common."""
    pairs: list[tuple[str, str]]
    """The id of each such row of `part`, with that of a row of `other`."""

    @property
    def summary(self) -> str:
        rows = "row shares" if len(self.pairs) == 1 else "rows share"
        return f"{len(self.pairs):,} {self.part} {rows} {self.shared} with {self.other}"

    def __str__(self) -> str:
        return f"{self.summary} ({cite([f'{ours} and {theirs}' for ours, theirs in self.pairs])})"


def cite(examples: Sequence[str]) -> str:
    return "; ".join([*examples[:_CITED], "..."] if len(examples) > _CITED else examples)


def find_leaks(parts: Mapping[str, Sequence[Row]]) -> list[Leak]:
    """The rows of each part that share a text or a group with an earlier part."""
    placed = [(part, row) for part, rows in parts.items() for row in rows]
    texts = [row.text for _, row in placed]
    keys = {
        "the same or nearly the same text": clusters(len(texts), near_duplicates(texts)).tolist(),
        "a group": [row.group for _, row in placed],
    }
    leaks = []
    for shared, each in keys.items():
        keyed = [(key, part, row.id) for key, (part, row) in zip(each, placed, strict=True)]
        for other, part in combinations(parts, 2):
            seen = {key: id for key, side, id in keyed if side == other and key is not None}
            if pairs := [
                (id, seen[key]) for key, side, id in keyed if side == part and key in seen
            ]:
                leaks.append(Leak(part, other, shared, pairs))
    return leaks
