"""From the `data:` section to labelled train, dev and test rows."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path

from icodle import progress
from icodle.data import erisk
from icodle.data.labels import (
    LabelSet,
    keep_labels,
    spell_labels,
)
from icodle.data.leaks import Leak, find_leaks
from icodle.data.renaming import name_labels
from icodle.data.rows import Row
from icodle.data.settings import DataSettings
from icodle.data.sources import NAMED, read_source
from icodle.data.splits import sample, split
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
    withheld: int = 0
    """How many rows were left out of training for their likeness to dev or test rows."""
    leaks: tuple[Leak, ...] = ()
    skipped: tuple[str, ...] = ()
    """Sentences on what the sources hold that never became a row."""
    dropped: int = 0
    """How many rows were left out because `data.rename` drops their labels."""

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
        return _named_hash(NAMED[source])
    if people := erisk.person_files(Path(source)):
        return fingerprint([sha256(path) for path in (*people, *erisk.truth_files(Path(source)))])
    return sha256(Path(source)) if Path(source).is_file() else ""


@cache
def _named_hash(rows: Callable[[], Iterable[Row]]) -> str:
    return fingerprint(list(rows()))


def load_dataset(settings: DataSettings) -> Dataset:
    """The last two are remembered with all their folds, so that the runs of a search share them."""
    any_fold = settings.model_copy(update={"fold": 0}).model_dump_json()
    return _folds(any_fold, tuple(source_hashes(settings).items()))(settings.fold)


@lru_cache(maxsize=2)
def _folds(settings_json: str, hashes: tuple[tuple[str, str], ...]) -> Callable[[int], Dataset]:
    settings = DataSettings.model_validate_json(settings_json)
    with progress.recorded_caveats() as skipped:
        rows = read_parts(settings)

    @cache
    def dataset(fold: int) -> Dataset:
        own = settings.model_copy(update={"fold": fold})
        return replace(_load(rows, own, dict(hashes)), skipped=tuple(skipped))

    return dataset


def _load(rows: list[Row], settings: DataSettings, hashes: dict[str, str]) -> Dataset:
    sources = {row.source for row in rows}
    if unknown := sorted(settings.weights.keys() - sources):
        raise IcodleError(f'data.weights: no source "{unknown[0]}". {suggest(unknown[0], sources)}')
    dataset = replace(make_dataset(rows, settings), hashes=hashes)
    for warning in left_out(dataset):
        progress.note(warning)
    # Our own splits, and a named data set's, are not the user's to mend.
    given = any(row.part for row in rows) and not (len(sources) == 1 and sources <= NAMED.keys())
    if given or settings.split_by == "row":
        dataset = replace(dataset, leaks=tuple(find_leaks(dataset.parts)))
    for leak in dataset.leaks:
        progress.note(f"Warning: {leak}. Scores on {leak.part} may be too high.")
    return dataset


def left_out(dataset: Dataset) -> Iterator[str]:
    if dataset.unlabelled:
        yield (
            f"Rows left out for a blank label: {dataset.unlabelled:,}. "
            'Write "none" where no label applies.'
        )
    if dataset.dropped:
        yield f"Rows left out for a dropped label: {dataset.dropped:,}."
    if dataset.withheld:
        yield f"Rows left out for sharing a group or text with dev or test: {dataset.withheld:,}."


def read_parts(settings: DataSettings) -> list[Row]:
    """The rows of every source, with labels as written, and parts where those are fixed."""
    return [row for part in PARTS for row in _rows_for(part, settings)]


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
    labels, renamed = name_labels(rows, settings)
    labelled = spell_labels(renamed, labels, settings.none)
    if not labelled:
        raise IcodleError(
            f'{place}: no row has a label. Call the column "labels", or name it in data.labels.'
        )
    if len(labels.classes) < 2:
        raise IcodleError(f"{place}: every row has the same label. A model needs two or more.")
    unlabelled, dropped = len(renamed) - len(labelled), len(rows) - len(renamed)
    if settings.keep:
        labels, labelled = keep_labels(labelled, labels, settings.keep, settings.none)
    sides, withheld = split(labelled, settings, parts)
    if empty := [part for part in ("train", *parts) if not sides[part]]:
        raise IcodleError(
            f"{place}: too few rows or groups to fill the {empty[0]} split. Add more, give "
            f"data.{empty[0]}, or set data.split_by: row."
        )
    if settings.limit:
        sides["train"] = sample(sides["train"], settings.limit, settings.split_seed)
    train, dev, test = (sides[part] for part in PARTS)
    return Dataset(labels, train, dev, test, unlabelled, {}, withheld, dropped=dropped)
