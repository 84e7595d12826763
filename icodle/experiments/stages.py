"""A run's further networks: a second stage and a reader.

Each takes long, so each is cached as soon as it is trained, and a run that stops, or that changes
only a threshold, goes on from there.
"""

import hashlib
import shutil
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from icodle import progress
from icodle.experiments.identity import run_key
from icodle.experiments.schema import Experiment
from icodle.export.folder import add_reader_onnx
from icodle.files import cache_folder, fingerprint, staged, write_json
from icodle.inference import reader
from icodle.models.words.reader.fit import fit_reader
from icodle.models.words.scorer import WordScorer
from icodle.models.words.second_stage import SecondStage
from icodle.models.words.second_stage_fit import doubt_of, fit_second_stage
from icodle.training.fitted import Epoch, Fitted, Task
from icodle.training.settings import ReaderSettings, SecondStageSettings, ThresholdSettings

_REPORT = "fitted.json"


def fit_stages(
    experiment: Experiment, task: Task, fit_first: Callable[[Task], Fitted]
) -> tuple[Fitted, reader.Reader]:
    bare = {"second_stage": None, "reader": None, "thresholds": ThresholdSettings()}
    targets = hashlib.sha256(task.train.targets.tobytes()).hexdigest()
    key = fingerprint(run_key(experiment.model_copy(update=bare), task.dataset), targets)

    def write_first(folder: Path) -> None:
        fitted = fit_first(task)
        folder.mkdir()
        fitted.scorer.save(folder)
        write_json(folder / _REPORT, replace(fitted, scorer=None))  # type: ignore[arg-type]

    home = _cached("first stage", key, write_first)
    scorer, reads = WordScorer.load(home), None
    if experiment.reader:
        reads = _reader(experiment.reader, scorer, task, key)
    if experiment.second_stage:
        second = _second_stage(experiment.second_stage, scorer, task, key)
        scorer = replace(scorer, second=second)
    report: Any = msgspec.json.decode((home / _REPORT).read_bytes())
    history = msgspec.convert(report["history"], list[Epoch])
    return Fitted(scorer, history, report["coverage"]), reads or reader.bundled_reader()


def _second_stage(
    settings: SecondStageSettings, first: WordScorer, task: Task, key: str
) -> SecondStage:
    doubt = doubt_of(first, task, settings)
    learnt = settings.model_dump(include={"source", "layers", "precision", "training"})
    home = _cached(
        "second stage",
        fingerprint(key, learnt),
        lambda new: fit_second_stage(first, task, settings, doubt).save(new),
    )
    return replace(SecondStage.load(home), doubt=doubt)


def _reader(settings: ReaderSettings, first: WordScorer, task: Task, key: str) -> reader.Reader:
    def write_network(folder: Path) -> None:
        network = fit_reader(first.table, task, settings)
        folder.mkdir()
        network.save(folder)
        add_reader_onnx(folder)

    def write_whole(folder: Path) -> None:
        shutil.copytree(network, folder)
        write_json(folder / reader.FILE, reader.Limits(settings.end, settings.risk))

    learnt = settings.model_dump(exclude={"end", "risk"})
    network = _cached("reader", fingerprint(key, learnt), write_network)
    return reader.Reader(_cached("reader", fingerprint(key, settings), write_whole))


def _cached(name: str, key: str, write: Callable[[Path], None]) -> Path:
    folder = cache_folder("stages") / key
    if not folder.exists():
        progress.note(f"Making the {name}.")
        with staged(folder) as new:
            write(new)
    return folder
