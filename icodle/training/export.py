"""Writing a model's own files: weights, the ONNX network, the SavedModel and the manifest."""

import errno
import os
import subprocess
import sys
from importlib import import_module
from importlib.metadata import distributions
from pathlib import Path

from msgspec.structs import replace

from icodle import progress, stages
from icodle.errors import IcodleError
from icodle.files import checksums, write_json
from icodle.imports import heavy_imports
from icodle.inference import manifest as manifests
from icodle.inference import onnx
from icodle.inference.folder import load, read_manifest
from icodle.inference.model import Model
from icodle.inference.reader import bundled_reader

SAVED_MODEL = "1"
NETWORK_KINDS = ("words", "encoder")
_NO_TEXT_OPS = (
    "An encoder's SavedModel needs tensorflow-text, which is not installed, and which Windows "
    "lacks. Run `icodle export` where it is installed."
)
_LIBRARIES = ("icodle", "keras", "tensorflow", "onnxruntime", "numpy", "scikit-learn")


def save_model(model: Model, folder: Path, *, saved_model: bool = True) -> None:
    """Fill a new folder with all that `icodle.load` needs."""
    folder.mkdir(exist_ok=True)
    model.scorer.save(folder)
    kind = model.manifest.kind
    if kind == "words" and not (folder / onnx.FILE).exists():
        _on_tensorflow("onnx", folder)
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
    if saved_model and kind in NETWORK_KINDS:
        if _lacks_text_ops(kind):
            progress.note(f"The model is saved with no SavedModel. {_NO_TEXT_OPS}")
        else:
            add_saved_model(folder)


def _lacks_text_ops(kind: str) -> bool:
    if kind == "encoder":
        try:
            with heavy_imports():
                import_module("tensorflow_text")
        except ImportError:
            return True
    return False


def add_saved_model(folder: Path) -> None:
    if _lacks_text_ops(read_manifest(folder).kind):
        raise IcodleError(_NO_TEXT_OPS)
    _on_tensorflow("saved_model", folder)


def add_reader_onnx(folder: Path) -> None:
    _on_tensorflow("reader", folder)


def _on_tensorflow(job: str, folder: Path) -> None:
    """A process has one Keras backend, so after training on JAX another does the export."""
    with heavy_imports():
        from icodle.embeddings.backend import ON_TENSORFLOW

    if ON_TENSORFLOW:
        _JOBS[job](folder)
        return
    command = [sys.executable, "-m", __name__, job, str(folder)]
    if subprocess.run(command, env=os.environ | {"KERAS_BACKEND": "tensorflow"}).returncode:
        raise IcodleError("The export failed. It needs TensorFlow, whichever backend trains.")


def _write_onnx(folder: Path) -> None:
    from icodle.networks.head import WEIGHTS_FILE
    from icodle.networks.scorers import WordScorer
    from icodle.training.onnx import to_onnx

    scorer, home = WordScorer.load(folder), folder / stages.FOLDER
    (folder / onnx.FILE).write_bytes(to_onnx(scorer.network))
    if scorer.second:
        (home / onnx.FILE).write_bytes(to_onnx(scorer.second.network, home / WEIGHTS_FILE))


def _write_reader_onnx(folder: Path) -> None:
    from icodle.networks.reader import ReaderNetwork
    from icodle.training.onnx import to_onnx

    (folder / onnx.FILE).write_bytes(to_onnx(ReaderNetwork.load(folder).network))


def _write_saved_model(folder: Path) -> None:
    import tensorflow as tf

    from icodle.networks.scorers import EncoderScorer, WordScorer
    from icodle.training.graph import Classifier

    tf.get_logger().setLevel("ERROR")
    model = load(folder)
    scorer = model.scorer if isinstance(model.scorer, EncoderScorer) else WordScorer.load(folder)
    module = Classifier(model.rules, scorer, model.reader)
    options = tf.saved_model.SaveOptions(experimental_custom_gradients=False)
    try:
        tf.saved_model.save(module, str(folder / SAVED_MODEL), module.serve, options)
    except (tf.errors.ResourceExhaustedError, tf.errors.OutOfRangeError):  # No room; over a limit.
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(folder)) from None


_JOBS = {"onnx": _write_onnx, "reader": _write_reader_onnx, "saved_model": _write_saved_model}

if __name__ == "__main__":
    _on_tensorflow(sys.argv[1], Path(sys.argv[2]))
