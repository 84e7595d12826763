import shutil
from pathlib import Path

from icodle.cli.options import FlagThreshold, ModelFolder, Out, Overwrite, RiskThreshold
from icodle.errors import IcodleError


def export(
    model: ModelFolder = None,
    out: Out = None,
    overwrite: Overwrite = False,
    flag_threshold: FlagThreshold = None,
    risk_threshold: RiskThreshold = None,
) -> None:
    """Copy a model to a folder with its SavedModel: saved_models/NAME by default."""
    from msgspec.structs import replace

    from icodle.experiments.train import (
        DESCRIPTIONS,
        check_destination,
        copy_experiment,
        new_model_folder,
    )
    from icodle.export.folder import add_saved_model
    from icodle.files import write_json
    from icodle.inference.manifest import FILE, FORMAT_VERSION
    from icodle.models.loading import load
    from icodle.models.registry import family_of

    loaded = load(model, flag_threshold=flag_threshold, risk_threshold=risk_threshold)
    if not family_of(loaded.manifest.kind).exporters:
        raise IcodleError(f"{model}: only a CNN, an LSTM or a transformer has a SavedModel.")
    folder = out or Path("saved_models", Path(loaded.manifest.name).name)
    check_destination(folder, overwrite)
    assert loaded.folder
    # File by file, as the copy may lie inside the model's own folder.
    described = [name for name in DESCRIPTIONS if (loaded.folder / name).is_file()]
    with new_model_folder(folder, overwrite) as new:
        for name in *loaded.manifest.files, *described:
            (new / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(loaded.folder / name, new / name)
        write_json(new / FILE, replace(loaded.manifest, format_version=FORMAT_VERSION))
        _note_on_card(new / "README.md", flag=flag_threshold, risk=risk_threshold)
        copy_experiment(loaded.folder, new, home=folder)
        add_saved_model(new)
    print(folder)


def _note_on_card(card: Path, **thresholds: float | None) -> None:
    given = [f"--{name}-threshold {each}" for name, each in thresholds.items() if each is not None]
    if given and card.is_file():
        note = (
            f"> This copy was exported with `{' '.join(given)}`. The figures below, and those in "
            "metrics.json and report.html, were measured before that change.\n\n"
        )
        card.write_bytes(note.encode() + card.read_bytes())
