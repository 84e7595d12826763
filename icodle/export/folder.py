"""Writing a model's own files: weights, the ONNX network, the SavedModel and the manifest."""

import errno
import os
import subprocess
import sys
from importlib import import_module
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from icodle import progress
from icodle.errors import IcodleError
from icodle.files import checksums, write_json
from icodle.imports import heavy_imports, resolve
from icodle.inference import manifest as manifests
from icodle.inference import onnx
from icodle.inference.folder import read_manifest
from icodle.inference.model import Model
from icodle.inference.reader import bundled_reader
from icodle.models.loading import load
from icodle.models.registry import Exporters, family_of
from icodle.models.words import stages

SAVED_MODEL = "1"
_NO_TEXT_OPS = (
    "An encoder's SavedModel needs tensorflow-text, which is not installed, and which Windows "
    "lacks. Run `icodle export` where it is installed."
)
_LIBRARIES = ("icodle", "keras", "tensorflow", "onnxruntime", "numpy", "scikit-learn")


def save_model(model: Model, folder: Path, *, saved_model: bool = True) -> None:
    """Fill a new folder with all that `icodle.load` needs."""
    folder.mkdir(exist_ok=True)
    model.scorer.save(folder)
    exporters = family_of(model.manifest.kind).exporters
    if exporters and exporters.onnx and not (folder / onnx.FILE).exists():
        _on_tensorflow("onnx", folder, exporters.scorer)
    if model.reader is not bundled_reader():
        model.reader.save(folder)
    files = checksums(folder)
    versions = {each.name: each.version for name in _LIBRARIES for each in distributions(name=name)}
    write_json(
        folder / manifests.FILE,
        replace(
            model.manifest, format_version=manifests.FORMAT_VERSION, files=files, versions=versions
        ),
    )
    if saved_model and exporters:
        if _lacks_text_ops(exporters):
            progress.note(f"The model is saved with no SavedModel. {_NO_TEXT_OPS}")
        else:
            add_saved_model(folder)


def _lacks_text_ops(exporters: Exporters) -> bool:
    if exporters.needs_text_ops:
        try:
            with heavy_imports():
                import_module("tensorflow_text")
        except ImportError:
            return True
    return False


def add_saved_model(folder: Path) -> None:
    exporters = family_of(read_manifest(folder).kind).exporters
    assert exporters
    if _lacks_text_ops(exporters):
        raise IcodleError(_NO_TEXT_OPS)
    _on_tensorflow("saved_model", folder, exporters.scorer)


def add_reader_onnx(folder: Path) -> None:
    _on_tensorflow("onnx", folder, "icodle.models.words.reader.network:ReaderNetwork")


def _on_tensorflow(job: str, folder: Path, keras_class: str) -> None:
    """A process has one Keras backend, so after training on JAX another does the export."""
    with heavy_imports():
        from icodle.embeddings.backend import ON_TENSORFLOW

    if ON_TENSORFLOW:
        _JOBS[job](folder, resolve(keras_class))
        return
    command = [sys.executable, "-m", __name__, job, str(folder), keras_class]
    if subprocess.run(command, env=os.environ | {"KERAS_BACKEND": "tensorflow"}).returncode:
        raise IcodleError("The export failed. It needs TensorFlow, whichever backend trains.")


def _write_onnx(folder: Path, keras_class: Any) -> None:
    from icodle.export.onnx import second_stage_to_onnx, to_onnx
    from icodle.models.words.head import WEIGHTS_FILE

    scorer, home = keras_class.load(folder), folder / stages.FOLDER
    (folder / onnx.FILE).write_bytes(to_onnx(scorer.network))
    if scorer.second:
        (home / onnx.FILE).write_bytes(second_stage_to_onnx(scorer.second, home / WEIGHTS_FILE))


def _write_saved_model(folder: Path, keras_class: Any) -> None:
    import tensorflow as tf

    from icodle.export.graph import Classifier
    from icodle.export.warm_up import write_warm_up

    tf.get_logger().setLevel("ERROR")
    model = load(folder)
    scorer = model.scorer if isinstance(model.scorer, keras_class) else keras_class.load(folder)
    module = Classifier(model.rules, scorer, model.reader)
    options = tf.saved_model.SaveOptions(experimental_custom_gradients=False)
    signatures = {"serving_default": module.serve, "sentences": module.sentences}
    try:
        tf.saved_model.save(module, str(folder / SAVED_MODEL), signatures, options)
        write_warm_up(folder / SAVED_MODEL, signatures)
    except (tf.errors.ResourceExhaustedError, tf.errors.OutOfRangeError):  # No room; over a limit.
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(folder)) from None


_JOBS = {"onnx": _write_onnx, "saved_model": _write_saved_model}

if __name__ == "__main__":
    _on_tensorflow(sys.argv[1], Path(sys.argv[2]), sys.argv[3])
