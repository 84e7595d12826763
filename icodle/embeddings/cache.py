"""Parsed vectors on disk. Words, index and matrix are all memory-mapped."""

import json
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from icodle.embeddings.vectors import Vectors, index_entries
from icodle.files import cache_folder, fingerprint, staged

# Raise this when the layout, or what a file is parsed to, changes.
VERSION = 3


@dataclass(frozen=True, eq=False)
class StoredWords(Sequence[str]):
    """Words laid end to end as UTF-8, and decoded only when asked for."""

    text: memoryview
    offsets: np.ndarray

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, position: Any) -> Any:
        row = range(len(self))[position]
        if isinstance(row, range):
            return [self[each] for each in row]
        return str(self.text[self.offsets[row] : self.offsets[row + 1]], "utf-8")


class StoredVectors(Vectors):
    def __init__(self, folder: Path) -> None:
        about = json.loads((folder / "about.json").read_text())
        text = np.memmap(folder / "words", mode="r")
        matrix = np.memmap(folder / "matrix", "<f4", "r", shape=tuple(about["shape"]))
        words = StoredWords(text.data, _mapped(folder / "offsets.npy"))
        super().__init__(words, matrix, about["format"])
        self._folder = folder

    @cached_property
    def _index(self) -> np.ndarray:
        return _mapped(self._folder / "index.npy")

    def _take(self, rows: np.ndarray) -> np.ndarray:
        # Touching one mapped row makes up to 2 MB around it resident, so a few thousand
        # scattered words would bring in the whole matrix.
        taken = np.empty((len(rows), self.width), self.matrix.dtype)
        with (self._folder / "matrix").open("rb", buffering=0) as file:
            for row, vector in zip(rows.tolist(), taken, strict=True):
                file.seek(row * vector.nbytes)
                file.readinto(vector.data)
        return taken


def _mapped(path: Path) -> np.ndarray:
    # A plain view of a memmap is quicker to index.
    return np.asarray(np.load(path, mmap_mode="r"))


def cache_entry(source: object, state: object) -> Path:
    """Where the vectors of `source` are kept for as long as its `state` stays the same."""
    return cache_folder("vectors") / fingerprint(source) / fingerprint(state, VERSION)


def cached(entry: Path, parse: Callable[[], Vectors]) -> Vectors:
    if not entry.is_dir():
        from filelock import FileLock

        # The runs of a comparison start together, and only one of them should parse.
        with FileLock(entry.parent.with_suffix(".lock")):
            if not entry.is_dir():
                shutil.rmtree(entry.parent, ignore_errors=True)  # The source's earlier states.
                with staged(entry) as folder:
                    _store(parse(), folder)
    return StoredVectors(entry)


def _store(vectors: Vectors, folder: Path) -> None:
    folder.mkdir()
    encoded = [word.encode() for word in vectors.words]
    with (folder / "words").open("wb") as text:
        text.writelines(encoded)
    (folder / "matrix").write_bytes(np.ascontiguousarray(vectors.matrix, "<f4").data)
    np.save(folder / "offsets.npy", np.cumsum([0, *map(len, encoded)]))
    np.save(folder / "index.npy", np.sort(index_entries(vectors.words)))
    about = {"format": vectors.format, "shape": vectors.matrix.shape}
    (folder / "about.json").write_text(json.dumps(about))
