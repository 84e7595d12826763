"""The folder that a command writes its report to."""

from collections.abc import Sequence
from pathlib import Path

from icodle.errors import IcodleError
from icodle.files import staged
from icodle.inference import manifest

REPORT = "report.html"


def claim(folder: Path, own: str, names: Sequence[str], *, quotes_text: bool) -> None:
    """Refuse a folder where writing `names` would replace what this command did not write.

    `own` is written by this command alone, and so marks a folder of its earlier results.
    """
    if (folder / manifest.FILE).exists():
        raise IcodleError(f"{folder}: this is a model, with its own results. Give another --out.")
    if quotes_text and any((each / manifest.FILE).exists() for each in folder.resolve().parents):
        raise IcodleError(f"{folder}: a model's folder must hold no text. Give another --out.")
    if folder.exists() and not folder.is_dir():
        raise IcodleError(f"{folder}: this is a file. Give --out a folder.")
    for name in () if (folder / own).exists() else names:
        if (folder / name).exists():
            raise IcodleError(f"{folder / name}: this would be overwritten. Give another --out.")


def write(path: Path, content: str | bytes) -> None:
    with staged(path) as new:
        new.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
