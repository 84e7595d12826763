"""Reading and checking a model folder's manifest."""

import codecs
from pathlib import Path
from typing import Any

import msgspec

from icodle.errors import IcodleError
from icodle.files import BUNDLED, sha256
from icodle.inference.manifest import FILE, FORMAT_VERSION, Manifest, upgraded


def model_folder(source: str) -> Path:
    return BUNDLED if source in ("bundled", "fast") else Path(source)


def check_files(folder: Path, manifest: Manifest) -> None:
    for name, checksum in manifest.files.items():
        if Path(name).is_absolute() or ".." in Path(name).parts:
            raise damaged(folder, "it lists a file outside its folder")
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
        raise damaged(folder, error) from None
    if not manifest.labels or len({"", "none", *manifest.labels}) != len(manifest.labels) + 2:
        raise damaged(folder, 'each label needs a name of its own, other than "none"')
    return manifest


def damaged(folder: Path, problem: object) -> IcodleError:
    return IcodleError(f"{folder / FILE}: damaged ({problem}). Copy the model folder again.")
