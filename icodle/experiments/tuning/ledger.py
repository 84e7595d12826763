"""Finished runs on disk, under a key for all that decides their result, so a search can resume."""

import math
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from icodle.data.dataset import load_dataset
from icodle.experiments.identity import run_key
from icodle.experiments.schema import Experiment
from icodle.experiments.tuning.settings import METRICS
from icodle.files import fingerprint, staged, write_json


@dataclass(frozen=True)
class Outcome:
    measures: dict[str, float]
    """Those that are defined."""
    best_epoch: int | None = None
    seconds: float = 0

    @classmethod
    def of(
        cls, measures: dict[str, Any], best_epoch: int | None = None, seconds: float = 0
    ) -> "Outcome":
        given = {name: measures[name] for name in METRICS if measures[name] is not None}
        return cls({k: v for k, v in given.items() if not math.isnan(v)}, best_epoch, seconds)


class Ledger:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._keys: dict[str, str] = {}

    def key(self, experiment: Experiment, purpose: object) -> str:
        settings = experiment.model_dump_json(exclude={"name", "compare", "tune"})
        if settings not in self._keys:
            self._keys[settings] = run_key(experiment, load_dataset(experiment.data))
        return fingerprint(self._keys[settings], settings, os.getenv("KERAS_BACKEND"), purpose)

    def get(self, key: str) -> Outcome | None:
        try:
            return msgspec.json.decode((self._folder / f"{key}.json").read_bytes(), type=Outcome)
        except (FileNotFoundError, msgspec.DecodeError):
            return None

    def put(self, key: str, outcome: Outcome) -> None:
        with staged(self._folder / f"{key}.json") as new:
            write_json(new, outcome)
