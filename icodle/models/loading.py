"""Loading a model folder, which runs no code from it."""

import os
from pathlib import Path
from pkgutil import resolve_name

import msgspec

from icodle.errors import IcodleError
from icodle.files import BUNDLED
from icodle.imports import naming_missing_packages, resolve
from icodle.inference import reader
from icodle.inference.folder import check_files, damaged, read_manifest
from icodle.inference.manifest import FILE, Manifest
from icodle.inference.model import FAST, Model
from icodle.models.registry import Family, family_of
from icodle.scoring import WHICH, Scorer


def load(
    folder: str | os.PathLike[str] | None = None,
    *,
    flag_threshold: float | None = None,
    risk_threshold: float | None = None,
) -> Model:
    """The model in a folder that `train` wrote, or `bundled`, or its first stage, `fast`.

    The thresholds replace the stored ones. Lower ones mark more sentences, and more risk.
    """
    model = _stored(None).first_stage() if folder == FAST else _stored(folder)
    return model.with_thresholds(flag=flag_threshold, risk=risk_threshold)


@naming_missing_packages()
def _stored(folder: str | os.PathLike[str] | None) -> Model:
    path = BUNDLED if folder in (None, "bundled") else Path(folder or "").expanduser().absolute()
    manifest = read_manifest(path)
    family = stored_family(path, manifest)
    check_files(path, manifest)
    if path == BUNDLED:
        # Its reader is every model's, so a copy goes without it, and gets that of its day.
        own = {k: v for k, v in manifest.files.items() if not k.startswith(reader.FOLDER)}
        manifest = msgspec.structs.replace(manifest, files=own)
    # A scorer on ONNX Runtime imports nothing heavy, so standard error is left alone.
    is_light = family.exporters and family.exporters.onnx
    scorer_class = (resolve_name if is_light else resolve)(family.load)
    try:
        scorer: Scorer = scorer_class.load(path)
        has_own = f"{reader.FOLDER}/{reader.FILE}" in manifest.files
        reads = reader.Reader.load(path) if has_own else reader.bundled_reader()
        labels = scorer.logits([""])[:, WHICH].shape[1]
    except (IcodleError, MemoryError, ModuleNotFoundError):
        raise
    except Exception as error:  # Each library has errors of its own for a file that is not its own.
        problem = repr(error)[:200]
        raise damaged(path, f"the files are not those of such a model; {problem}") from error
    if labels != len(manifest.labels):
        raise damaged(path, f"it names {len(manifest.labels)} labels, but the model has {labels}")
    return resolve(family.model)(manifest, scorer, path, reads)


def stored_family(folder: Path, manifest: Manifest) -> Family:
    try:
        return family_of(manifest.kind)
    except KeyError:
        problem = f'this icodle has no model of kind "{manifest.kind}"'
        raise IcodleError(f"{folder / FILE}: {problem}. Upgrade it.") from None
