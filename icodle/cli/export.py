import shutil
from pathlib import Path

from icodle.cli.options import ModelFolder, Out, Overwrite
from icodle.errors import IcodleError


def export(model: ModelFolder = None, out: Out = None, overwrite: Overwrite = False) -> None:
    """Copy a model to a folder with its SavedModel: saved_models/NAME by default."""
    from icodle.experiments.train import check_destination
    from icodle.files import staged
    from icodle.inference.folder import load
    from icodle.training.export import NETWORK_KINDS, add_saved_model

    loaded = load(model)
    if loaded.manifest.kind not in NETWORK_KINDS:
        raise IcodleError(f"{model}: only a CNN, an LSTM or a transformer has a SavedModel.")
    folder = out or Path("saved_models", Path(loaded.manifest.name).name)
    check_destination(folder, overwrite)
    with staged(folder) as new:
        shutil.copytree(str(loaded.folder), new, copy_function=shutil.copyfile)
        add_saved_model(new)
    print(folder)
