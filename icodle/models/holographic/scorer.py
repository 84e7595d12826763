"""The holographic model's scorer: several kinds of feature, side by side, of a cleaned post."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from msgspec.structs import replace

from icodle.files import write_json
from icodle.inference import manifest
from icodle.inference.model import Model
from icodle.models.holographic.lexical import Lexical
from icodle.models.linear.features import Features
from icodle.models.linear.scorer import FEATURES, BaselineScorer
from icodle.models.loading import load
from icodle.text.markup import plain_text

PARTS_FILE, DISTORTIONS_FOLDER = "parts.json", "distortions"


@dataclass(frozen=True, eq=False)
class DistortionScores:
    """A copy of the model is saved, so that a later bundled one changes no score."""

    model: Model

    def transform(self, texts: Sequence[str]) -> np.ndarray:
        """(texts, 1 + forms): the probability of any form, and of each."""
        outputs = self.model.predict(texts)
        score = outputs["score"][:, None]
        return np.hstack([score, score * outputs["probabilities"]])

    def save(self, folder: Path) -> None:
        own = folder / DISTORTIONS_FOLDER
        own.mkdir()
        self.model.scorer.save(own)
        write_json(own / manifest.FILE, replace(self.model.manifest, files={}))

    @classmethod
    def load(cls, folder: Path) -> "DistortionScores":
        return cls(load(folder / DISTORTIONS_FOLDER))


_PARTS: dict[str, Any] = FEATURES | {kind.__name__: kind for kind in (Lexical, DistortionScores)}


@dataclass(frozen=True, eq=False)
class PostFeatures:
    parts: Sequence[Features]

    def transform(self, texts: Sequence[str]) -> np.ndarray:
        cleaned = [plain_text(text) for text in texts]
        return np.hstack([part.transform(cleaned) for part in self.parts])

    def save(self, folder: Path) -> None:
        write_json(folder / PARTS_FILE, [type(part).__name__ for part in self.parts])
        for part in self.parts:
            part.save(folder)

    @classmethod
    def load(cls, folder: Path) -> "PostFeatures":
        names = json.loads((folder / PARTS_FILE).read_bytes())
        return cls([_PARTS[name].load(folder) for name in names])


class PostScorer(BaselineScorer):
    extractors: ClassVar[dict[str, Any]] = {PostFeatures.__name__: PostFeatures}
