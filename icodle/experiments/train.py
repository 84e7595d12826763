"""Training from an experiment file to a finished model folder."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from icodle.errors import IcodleError
from icodle.experiments.inputs import explain_missing
from icodle.experiments.plan import Plan, read_plan, write_experiment
from icodle.experiments.unused import note_unused
from icodle.files import STAGING, write_json
from icodle.inference import manifest
from icodle.output.folder import Output
from icodle.progress import note

if TYPE_CHECKING:
    from icodle.experiments.run import Run
    from icodle.inference.model import Model

EXPERIMENT = "experiment.yaml"
DESCRIPTIONS = ("README.md", "metrics.json", "report.html")


def train_plan(
    plan: Plan, out: str | os.PathLike[str] | None = None, *, overwrite: bool = False
) -> "Model":
    """Train, write the model folder (`saved_models/NAME` by default), and return the model."""
    explain_missing([plan])
    note_unused([plan])
    settings = plan.experiment
    folder = Path(out or Path("saved_models", settings.name))
    check_destination(folder, overwrite)

    from icodle.evaluation.summaries import corpus_caveats
    from icodle.experiments.run import run
    from icodle.models.loading import load

    result = run(settings)
    losses = [epoch.dev_loss for epoch in result.fitted.history]
    if len(losses) > 1 and losses[-1] < min(losses[:-1]) and settings.training.schedule != "decay":
        note("The last epoch was the best, so a higher training.epochs may do better.")
    note(f"Writing {folder}.")
    write_folder(result, folder, overwrite=overwrite)
    for caveat in corpus_caveats(result.dataset):
        note(caveat)
    return load(folder)


def check_destination(folder: Path, overwrite: bool) -> None:
    """Refuse, before the work is done, a place that is taken or cannot be written."""
    own = Output(folder, "model").earlier().files
    if (folder / manifest.FILE).exists() and not overwrite:
        raise IcodleError(f"{folder}: a model is already there. Give --out, or --overwrite.")
    # A model folder gets shared, so none is begun among the user's files.
    if not own and folder.is_dir() and any(STAGING not in each.name for each in folder.iterdir()):
        raise IcodleError(f"{folder}: this holds something other than a model. Give another --out.")
    Output(folder, "model").check([manifest.FILE, EXPERIMENT, *DESCRIPTIONS])


@contextmanager
def new_model_folder(folder: Path, overwrite: bool) -> Iterator[Path]:
    """A path to fill, whose files replace the earlier model's only once they are all there."""
    with Output(folder, "model").writing() as new:
        yield new
        check_destination(folder, overwrite)


def copy_experiment(source: Path, new: Path, home: Path) -> None:
    """A model's experiment.yaml, if it has one, with paths that lead from `home`."""
    if not (path := source / EXPERIMENT).is_file():
        return
    try:
        write_experiment(read_plan(path).experiment, new / EXPERIMENT, home)
    except IcodleError as error:
        # A model is still of use when the one that it started from has gone.
        note(f"{EXPERIMENT} does not run where it is, so it is copied unchanged. {error}")
        shutil.copyfile(path, new / EXPERIMENT)


def write_folder(result: "Run", folder: Path, *, overwrite: bool = False) -> None:
    """The model with its settings, metrics, report and card. This reads the test split."""
    from icodle.evaluation.card import model_card
    from icodle.evaluation.fine_tuning import before_and_after
    from icodle.evaluation.metrics import evaluate, measure
    from icodle.evaluation.report import model_report
    from icodle.export.folder import save_model
    from icodle.models.loading import load

    model, dataset = result.model, result.dataset
    evaluations = {part: evaluate(model, dataset.parts[part]) for part in ("test", "dev")}
    caveats: list[str] = []
    if result.experiment.start_from:
        base = load(result.experiment.start_from)
        before, caveats = before_and_after(base, model, dataset.test, result.experiment.data)
        evaluations |= before
    metrics = {part: measure(evaluation) for part, evaluation in evaluations.items()}
    with new_model_folder(folder, overwrite) as new:
        save_model(model, new)
        write_experiment(result.experiment, new / EXPERIMENT, home=folder)
        write_json(new / "metrics.json", metrics)
        model = replace(model, folder=new)
        report = model_report(
            model, evaluations, metrics, dataset, result.fitted, result.unused, caveats=caveats
        )
        (new / "report.html").write_text(report, encoding="utf-8")
        card = model_card(model, evaluations, metrics, dataset, result.unused, caveats)
        (new / "README.md").write_text(card, encoding="utf-8")
