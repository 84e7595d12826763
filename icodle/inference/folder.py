"""Loading a model folder, which runs no code from it."""

import codecs
import os
import sys
from contextlib import nullcontext
from importlib import import_module
from pathlib import Path
from typing import Any

import msgspec

from icodle.errors import IcodleError
from icodle.files import BUNDLED, sha256
from icodle.imports import heavy_imports
from icodle.inference import reader
from icodle.inference.manifest import FILE, FORMAT_VERSION, Manifest, upgraded
from icodle.inference.model import FAST, Model
from icodle.scoring import WHICH, Scorer

# By manifest kind: a module and its scorer, imported only when a model needs it.
SCORERS = {
    "words": ("icodle.inference.onnx", "OnnxScorer"),
    "encoder": ("icodle.networks.scorers", "EncoderScorer"),
    "baseline": ("icodle.baselines.scorer", "BaselineScorer"),
    "holographic": ("icodle.inference.posts", "PostScorer"),
    "history": ("icodle.networks.history", "HistoryScorer"),
}


def load(folder: str | os.PathLike[str] | None = None) -> Model:
    """The model in a folder that `train` wrote, or `bundled`, or its first stage, `fast`."""
    if folder == FAST:
        return load().first_stage()
    path = BUNDLED if folder in (None, "bundled") else Path(folder or "").expanduser().absolute()
    manifest = read_manifest(path)
    check_files(path, manifest)
    if path == BUNDLED:
        # Its reader is every model's, so a copy goes without it, and gets that of its day.
        own = {k: v for k, v in manifest.files.items() if not k.startswith(reader.FOLDER)}
        manifest = msgspec.structs.replace(manifest, files=own)
    module, name = SCORERS[manifest.kind]
    with nullcontext() if module in sys.modules else heavy_imports():
        kind = getattr(import_module(module), name)
    try:
        scorer: Scorer = kind.load(path)
        has_own = f"{reader.FOLDER}/{reader.FILE}" in manifest.files
        reads = reader.Reader.load(path) if has_own else reader.bundled_reader()
        labels = scorer.logits(["a"])[:, WHICH].shape[1]
    except (IcodleError, MemoryError):
        raise
    except Exception as error:  # Each library has errors of its own for a file that is not its own.
        problem = repr(error)[:200]
        raise _damaged(path, f"the files are not those of such a model; {problem}") from error
    if labels != len(manifest.labels):
        raise _damaged(path, f"it names {len(manifest.labels)} labels, but the model has {labels}")
    if manifest.kind == "history":
        from icodle.inference.people import HistoryModel

        return HistoryModel(manifest, scorer, path, reads)
    return Model(manifest, scorer, path, reads)


def check_files(folder: Path, manifest: Manifest) -> None:
    for name, checksum in manifest.files.items():
        if Path(name).is_absolute() or ".." in Path(name).parts:
            raise _damaged(folder, "it lists a file outside its folder")
        if not (folder / name).is_file() or sha256(folder / name) != checksum:
            raise IcodleError(f"{folder / name}: missing or damaged. Copy the model folder again.")


def read_manifest(folder: Path) -> Manifest:
    path = folder / FILE
    if not path.is_file():
        raise IcodleError(f"{folder}: not a model folder, as it has no {FILE}. `train` writes one.")
    content = path.read_bytes().removeprefix(codecs.BOM_UTF8)
    try:
        stored = msgspec.json.decode(content, type=dict[str, Any])
        version = stored.get("format_version")
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise IcodleError(f"{path}: format version {version} needs a newer icodle. Upgrade it.")
        manifest = upgraded(msgspec.convert(stored, Manifest))
    except (msgspec.DecodeError, RecursionError, UnicodeDecodeError) as error:
        raise _damaged(folder, error) from None
    if not manifest.labels or len({"", "none", *manifest.labels}) != len(manifest.labels) + 2:
        raise _damaged(folder, 'each label needs a name of its own, other than "none"')
    if manifest.kind not in SCORERS:
        raise IcodleError(
            f'{path}: this icodle has no model of kind "{manifest.kind}". Upgrade it.'
        )
    return manifest


def _damaged(folder: Path, problem: object) -> IcodleError:
    return IcodleError(f"{folder / FILE}: damaged ({problem}). Copy the model folder again.")
