"""What a search keeps of each run, and under which key."""

import math
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from icodle.data.dataset import load_dataset
from icodle.experiments.identity import run_key
from icodle.experiments.schema import Experiment
from icodle.experiments.search_settings import METRICS
from icodle.experiments.store import RunStore
from icodle.files import fingerprint


@dataclass(frozen=True)
class Scores:
    measures: dict[str, float]
    """Those that are defined."""
    best_epoch: int | None = None
    seconds: float = 0

    @classmethod
    def of(
        cls, measures: dict[str, Any], best_epoch: int | None = None, seconds: float = 0
    ) -> "Scores":
        given = {name: measures[name] for name in METRICS if measures[name] is not None}
        return cls({k: v for k, v in given.items() if not math.isnan(v)}, best_epoch, seconds)


class ScoreStore(RunStore[Scores]):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder, Scores)
        self._keys: dict[str, str] = {}

    def key(self, experiment: Experiment, purpose: object) -> str:
        settings = experiment.model_dump_json(exclude={"name", "compare", "tune"})
        if settings not in self._keys:
            self._keys[settings] = run_key(experiment, load_dataset(experiment.data))
        return fingerprint(self._keys[settings], settings, os.getenv("KERAS_BACKEND"), purpose)
