"""What a model's folder says of how it was made, and so which rows are no test of it."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
from ruamel.yaml import YAML, YAMLError

from icodle.data import corpus
from icodle.data.dataset import source_hashes
from icodle.data.rows import Row
from icodle.data.settings import DataSettings
from icodle.data.tables import read_table
from icodle.errors import IcodleError
from icodle.files import BUNDLED
from icodle.inference.folder import model_folder, read_manifest
from icodle.inference.manifest import Manifest
from icodle.inference.model import Model
from icodle.models.registry import family_of

_PUBLISHED = {"PatternReframe": "marked patterns", "Therapist Q&A": "patient question"}
"""Data sets that a card may name, and the column that each is known by."""
_OVERESTIMATED = "so these results flatter it. They are no test of it on new text."


class _Network(msgspec.Struct):
    type: str = ""


class _Data(msgspec.Struct):
    folds: int | None = None


class _Experiment(msgspec.Struct):
    model: _Network = msgspec.field(default_factory=_Network)
    data: _Data = msgspec.field(default_factory=_Data)
    start_from: str | None = None


def describe(model: Model) -> str:
    """Its type and its training data, in a sentence."""
    experiment = _experiment(model.folder)
    kind = family_of(model.manifest.kind).card_text
    kind += f" of type {experiment.model.type}" if experiment.model.type else ""
    sources = ", ".join(sources_of(model.manifest, "train"))
    start = f', starting from "{Path(experiment.start_from).name}"' if experiment.start_from else ""
    return f"{kind}, trained {f'on {sources}' if sources else 'with icodle'}{start}."


def sources_of(manifest: Manifest, part: str) -> dict[str, str]:
    """The hash of each source of a part, by its name."""
    keys = (key for key in manifest.data if key.startswith(f"{part}/"))
    return {key.rpartition("/")[2]: manifest.data[key] for key in keys}


def started_from(folder: Path | None) -> str | None:
    """The name or the path of the model that this one was fine-tuned from."""
    start = _experiment(folder).start_from
    if folder and start and model_folder(start) != BUNDLED:
        return os.path.normpath(folder.absolute() / start)
    return start


def seen_before(model: Model, source: str, rows: Sequence[Row]) -> str | None:
    """A caveat, if the model or the one that it started from has met these rows of the source."""
    lineage = {"The model": (model.manifest, model.folder)}
    if start := started_from(model.folder):
        base = model_folder(start)
        with suppress(IcodleError):  # It need not have come along with this one.
            lineage["The model that it started from"] = read_manifest(base), base
    overlaps = (
        f"{subject} {sign}"
        for subject, (manifest, folder) in lineage.items()
        for sign in _overlaps(manifest, folder, source, rows)
    )
    return next(overlaps, None)


def _overlaps(
    manifest: Manifest, folder: Path | None, source: str, rows: Sequence[Row]
) -> Iterator[str]:
    """The surest first."""
    name, (train, dev) = Path(source).name, (sources_of(manifest, p) for p in ("train", "dev"))
    hashes = set(source_hashes(DataSettings(train=(source,))).values()) - {""}
    # A source's own test part is kept out of training, except by folds.
    held_out = rows[0].part == "test" and not _experiment(folder).data.folds
    if not held_out and hashes & set(train.values()):
        yield f"was trained on {name}, {_OVERESTIMATED}"
    if not held_out and hashes & set(dev.values()):
        yield f"had its thresholds chosen on {name}, {_OVERESTIMATED}"
    if "corpus" in train and source != "corpus":
        learnt = {item.text for item in corpus.items("train")}
        if count := sum(row.text in learnt for row in rows):
            yield f"was trained on the corpus, which has {count:,} of these rows, {_OVERESTIMATED}"
    if hashes & set(sources_of(manifest, "test").values()):
        return
    for title in _published_sets(source):
        if folder and title in _card(folder):
            yield (
                f"was trained on {title}, by its card, and this seems to be that data. If so, "
                "these results flatter it."
            )
    if not held_out and name in train:
        yield f"was trained on another file called {name}. Any rows that they share flatter it."


def _published_sets(source: str) -> list[str]:
    columns: dict[str, object] = {}
    if Path(source).is_file():
        with suppress(IcodleError, StopIteration):  # Labelled lines are no table.
            columns = next(read_table(Path(source))).cells
    return [name for name, mark in _PUBLISHED.items() if mark in columns or source == name.lower()]


def _card(folder: Path) -> str:
    path = folder / "README.md"
    return path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""


def _experiment(folder: Path | None) -> _Experiment:
    """A model runs without this file, so a report must too."""
    with suppress(OSError, YAMLError, ValueError):
        if folder:
            written = YAML(typ="safe", pure=True).load(folder / "experiment.yaml")
            return msgspec.convert(written, _Experiment)
    return _Experiment()
