"""Finished runs on disk, under a key for all that decides their result, so a search can resume."""

import math
import os
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import msgspec

from icodle.data.sources import NAMED
from icodle.experiments.inputs import each_source, files_in, stored_at
from icodle.experiments.schema import Experiment
from icodle.experiments.tuning.settings import METRICS
from icodle.files import BUNDLED, fingerprint, sha256, staged, write_json

_LIBRARIES = ("icodle", "keras", "tensorflow", "scikit-learn")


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
        self._content = cache(_content)
        self._software = [*map(version, _LIBRARIES), os.environ.get("KERAS_BACKEND")]

    def key(self, experiment: Experiment, purpose: object) -> str:
        settings = experiment.model_dump(exclude={"name", "compare", "tune"})
        contents = [self._content(source) for source in ("bundled", *each_source(experiment))]
        return fingerprint(settings, contents, self._software, purpose)

    def get(self, key: str) -> Outcome | None:
        try:
            return msgspec.json.decode((self._folder / f"{key}.json").read_bytes(), type=Outcome)
        except (FileNotFoundError, msgspec.DecodeError):
            return None

    def put(self, key: str, outcome: Outcome) -> None:
        with staged(self._folder / f"{key}.json") as new:
            write_json(new, outcome)


def _content(source: str) -> str:
    if source in NAMED:
        return fingerprint(list(NAMED[source]()))
    path = BUNDLED if source == "bundled" else stored_at(source)
    return fingerprint([sha256(file) for file in files_in(path).values()]) if path else ""
