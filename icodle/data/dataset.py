"""From the `data:` section to labelled train, dev and test rows."""

from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from icodle.data.labels import LabelSet, find_labels, keep_labels, spell_labels
from icodle.data.rows import Row
from icodle.data.settings import DataSettings
from icodle.data.sources import NAMED, read_source
from icodle.data.splits import blocks, deal, sample
from icodle.errors import IcodleError, suggest
from icodle.files import fingerprint, sha256

PARTS = ("train", "dev", "test")


@dataclass(frozen=True, eq=False)
class Dataset:
    labels: LabelSet
    train: list[Row]
    dev: list[Row]
    test: list[Row]
    unlabelled: int
    """How many rows were left out for a blank label."""
    hashes: dict[str, str]

    @property
    def parts(self) -> dict[str, list[Row]]:
        return {"train": self.train, "dev": self.dev, "test": self.test}


def source_hashes(settings: DataSettings) -> dict[str, str]:
    """A hash of each source's content, by its part and name."""
    return {
        f"{part}/{position}/{Path(source).name}": _hash(source)
        for part in PARTS
        for position, source in enumerate(getattr(settings, part))
    }


def _hash(source: str) -> str:
    if source in NAMED:
        return fingerprint(list(NAMED[source]()))
    return sha256(Path(source)) if Path(source).is_file() else ""


def load_dataset(settings: DataSettings) -> Dataset:
    """The last few are remembered, so that the runs of a search share one."""
    return _load(settings.model_dump_json(), tuple(source_hashes(settings).items()))


@lru_cache(maxsize=2)
def _load(settings_json: str, hashes: tuple[tuple[str, str], ...]) -> Dataset:
    settings = DataSettings.model_validate_json(settings_json)
    rows = [row for part in PARTS for row in _rows_for(part, settings)]
    sources = {row.source for row in rows}
    if unknown := sorted(settings.weights.keys() - sources):
        raise IcodleError(f'data.weights: no source "{unknown[0]}". {suggest(unknown[0], sources)}')
    return replace(make_dataset(rows, settings), hashes=dict(hashes))


def _rows_for(part: str, settings: DataSettings) -> list[Row]:
    """A source with parts of its own never gives its dev or test rows to another part."""
    rows = [row for source in getattr(settings, part) for row in read_source(source, settings)]
    if part != "train":
        return [replace(row, part=part) for row in rows if row.part in (None, part)]
    return [row for row in rows if row.part in (None, "train") or not getattr(settings, row.part)]


def make_dataset(
    rows: list[Row], settings: DataSettings, parts: tuple[str, ...] = ("test", "dev")
) -> Dataset:
    """Name the labels, and split off the parts that the rows and settings do not fix."""
    place = ", ".join(Path(source).name for source in settings.train)
    labels = find_labels(rows, settings.classes, settings.none)
    labelled = spell_labels(rows, labels, settings.none)
    if not labelled:
        raise IcodleError(
            f'{place}: no row has a label. Call the column "labels", or name it in data.labels.'
        )
    if len(labels.classes) < 2:
        raise IcodleError(f"{place}: every row has the same label. A model needs two or more.")
    unlabelled = len(rows) - len(labelled)
    if settings.keep:
        labels, labelled = keep_labels(labelled, labels, settings.keep, settings.none)
    split = _split(labelled, settings, parts)
    if empty := [part for part in ("train", *parts) if not split[part]]:
        raise IcodleError(
            f"{place}: too few rows or groups to fill the {empty[0]} split. Add more, give "
            f"data.{empty[0]}, or set data.split_by: row."
        )
    if settings.limit:
        split["train"] = sample(split["train"], settings.limit, settings.split_seed)
    return Dataset(labels, split["train"], split["dev"], split["test"], unlabelled, {})


def _split(
    rows: list[Row], settings: DataSettings, wanted: tuple[str, ...]
) -> dict[str, list[Row]]:
    parts = {part: [row for row in rows if row.part == part] for part in ("dev", "test")}
    pool = [row for row in rows if row.part in (None, "train")]
    # With fixed parts in one source only, the rows of the others are still split.
    loose = any(row.part is None for row in pool)
    needed = [p for p in wanted if not getattr(settings, p) and (loose or not parts[p])]
    if settings.folds:
        parts["test"], needed = [], ["test", *(part for part in needed if part != "test")]
    if not needed or not pool:
        return parts | {"train": pool}

    block = blocks(pool) if settings.split_by == "group" else np.arange(len(pool))
    free = np.ones(len(pool), bool)
    for part in needed:
        movable = free & [not parts[part] or row.part is None for row in pool]
        positions = np.flatnonzero(movable)
        if not len(positions):
            continue
        if part == "test" and settings.folds:
            shares, chosen = [1 / settings.folds] * settings.folds, settings.fold
        else:
            share = getattr(settings, f"{part}_share") * len(free) / free.sum()
            shares, chosen = [1 - share, share], 1
        side = deal([pool[i] for i in positions], block[positions], shares, settings.split_seed)
        taken = positions[side == chosen]
        parts[part] += [pool[i] for i in taken]
        free &= ~np.isin(block, block[taken])
    return parts | {"train": [pool[i] for i in np.flatnonzero(free)]}
