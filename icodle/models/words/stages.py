"""Which sentences a model's second stage checks, and how its logits join those of the first."""

from pathlib import Path
from typing import Any

import msgspec

from icodle.inference.manifest import SECOND_STAGE
from icodle.scoring import ANY, FAMILIARITY, RISK

FOLDER, FILE = SECOND_STAGE, "doubt.json"
MAX_TOKENS = 128
"""For a longer text, the first stage's answer stands."""


class Doubt(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    score: tuple[float, float]
    risk: tuple[float, float]
    """The first stage's raw logits between which it is in doubt."""
    weight: float
    """The second stage's share of the result."""

    @classmethod
    def load(cls, folder: Path) -> "Doubt":
        return msgspec.json.decode((folder / FILE).read_bytes(), type=cls)

    def rows(self, xp: Any, logits: Any, lengths: Any) -> Any:
        def within(column: int, bounds: tuple[float, float]) -> Any:
            return (logits[:, column] > bounds[0]) & (logits[:, column] < bounds[1])

        # Sure risk is never shown as a thinking error, so its score does not matter.
        on_score = within(ANY, self.score) & (logits[:, RISK] < self.risk[1])
        readable = (logits[:, FAMILIARITY] > 0) & (lengths <= MAX_TOKENS)
        return xp.flatnonzero((on_score | within(RISK, self.risk)) & readable)

    def blend(self, xp: Any, first: Any, second: Any) -> Any:
        mixed = (1 - self.weight) * first[:, :FAMILIARITY] + self.weight * second
        return xp.concatenate([mixed, first[:, FAMILIARITY:]], axis=1)
