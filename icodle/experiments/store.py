"""Finished runs on disk, so that a comparison or a search can resume."""

from pathlib import Path
from typing import Generic, TypeVar

import msgspec
import numpy as np

from icodle.files import staged

T = TypeVar("T")


class RunStore(Generic[T]):
    """A key must cover all that decides a run's result: see `identity.run_key`."""

    def __init__(self, folder: Path, record: type[T]) -> None:
        self.folder, self.record = folder, record

    def get(self, key: str) -> T | None:
        """None if the run is missing or its file is damaged, so that it is made again."""
        try:
            stored = (self.folder / f"{key}.json").read_bytes()
            return msgspec.json.decode(stored, type=self.record, dec_hook=lambda _, v: np.array(v))
        except (FileNotFoundError, ValueError):
            return None

    def put(self, key: str, result: T) -> None:
        with staged(self.folder / f"{key}.json") as new:
            new.write_bytes(msgspec.json.encode(result, enc_hook=lambda array: array.tolist()))
