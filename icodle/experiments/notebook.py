"""`icodle.train`, `compare` and `evaluate`: the commands, with dicts and DataFrames for files."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from icodle.data.frames import Frames, is_table, saved_frames
from icodle.errors import IcodleError
from icodle.experiments.plan import Changes, Plan, checked_plan, read_plan
from icodle.files import BUNDLED
from icodle.inference.model import Model
from icodle.models.loading import load
from icodle.progress import note

if TYPE_CHECKING:
    from pandas import DataFrame

Place = str | os.PathLike[str]
_TABLE_KEYS = ("data.train", "data.dev", "data.test", "distillation.unlabelled", "against")


def train(
    experiment: Place | Mapping[str, Any],
    out: Place | None = None,
    *,
    changes: Changes = (),
    overwrite: bool = False,
) -> Model:
    """Train, write the model folder (`saved_models/NAME` by default), and return the model.

    `experiment` is a YAML file, or a dict with its keys, where a DataFrame may stand for a table.
    `changes` are a dict of dotted keys, or `KEY=VALUE` assignments as for `--set`.
    """
    from icodle.experiments.train import train_plan

    with _plan(experiment, changes) as plan:
        return train_plan(plan, out, overwrite=overwrite)


def compare(
    experiment: Place | Mapping[str, Any],
    out: Place | None = None,
    *,
    changes: Changes = (),
    scheduler: str | None = None,
    workers: int = 1,
    show_text: bool = False,
) -> "DataFrame":
    """Write a comparison (`results/NAME` by default), and return its results.csv.

    `experiment` and `changes` are as for `train`.
    """
    from pandas import DataFrame

    from icodle.experiments.compare import compare

    with _plan(experiment, changes) as plan:
        folder = Path(out) if out else None
        options: dict[str, Any] = {"scheduler": scheduler, "workers": workers}
        sheet = compare(plan, folder, show_text=show_text, prints=False, **options)
    return DataFrame(sheet.rows, columns=sheet.header)


def evaluate(
    data: Any,
    model: Any = None,
    out: Place | None = None,
    *,
    column: str | None = None,
    labels: str | Sequence[str] = (),
    none: str | Sequence[str] = (),
    rename: Mapping[str, str | None] | None = None,
    show_text: bool = False,
) -> dict[str, dict[str, Any]]:
    """Measure a model on labelled text, write its report, and return its metrics.json.

    `data` is a file, a DataFrame or a dict of columns. `model` is a Model, a folder or a built-in
    name, and bundled by default. A Model may also come first.
    """
    from icodle.data.settings import Columns
    from icodle.evaluation.held_out import evaluate_source

    if isinstance(data, Model) or is_table(model):
        data, model = model, data
    loaded = model if isinstance(model, Model) else load(model)
    given = Columns(text=column, labels=labels, none=none, rename=rename or {})  # type: ignore[arg-type]
    with saved_frames() as frames:
        source = frames.save(data, "dataframe") if is_table(data) else os.fspath(data)
        result = evaluate_source(loaded, source, given, Path(out) if out else None, show_text)
    for caveat in result.tables[0].caveats:
        note(caveat)
    note(f"Wrote {result.folder}.")
    return result.metrics


@contextmanager
def _plan(experiment: Place | Mapping[str, Any], changes: Changes) -> Iterator[Plan]:
    with saved_frames() as frames:
        if isinstance(changes, Mapping):
            changes = _as_written(changes, "", frames)
        if isinstance(experiment, Mapping):
            yield checked_plan(Plan(_as_written(experiment, "", frames)), changes)
        else:
            yield read_plan(experiment, changes)


def _as_written(value: Any, key: str, frames: Frames) -> Any:
    """As YAML would give it. `key` is the value's own dotted key."""
    if key in _TABLE_KEYS and is_table(value):
        if key != "against":
            return frames.save(value, f"{key.rpartition('.')[2]}-dataframe")
        # An index is no id here: a new one, counting from 0, could match the wrong rows.
        name = getattr(value, "attrs", {}).get("name", "dataframe")
        return frames.save(value, str(name), index_is_id=False)
    match value:
        case Mapping():
            return {k: _as_written(v, f"{key}.{k}".lstrip("."), frames) for k, v in value.items()}
        case list() | tuple() | range():
            return [_as_written(each, key, frames) for each in value]
        case Model(folder=Path() as folder):
            source = value.manifest.name if folder == BUNDLED else str(folder)
            if load(source).hash != value.hash:
                raise IcodleError(f"{key}: this Model differs from its folder. Export it first.")
            return source
        case os.PathLike():
            return os.fspath(value)
    return value.tolist() if hasattr(value, "tolist") else value
