"""The folder that a command writes its report to."""

from pathlib import Path

from icodle.errors import IcodleError
from icodle.files import staged
from icodle.inference import manifest

REPORT = "report.html"


def claim(folder: Path, own: str) -> None:
    """Refuse a folder that holds a model or another command's report.

    `own` names a file that only this command writes, whose earlier results may be replaced.
    """
    if (folder / manifest.FILE).exists():
        raise IcodleError(f"{folder}: this is a model, with its own results. Give another --out.")
    if folder.exists() and not folder.is_dir():
        raise IcodleError(f"{folder}: this is a file. Give --out a folder.")
    if (folder / REPORT).exists() and not (folder / own).exists():
        raise IcodleError(f"{folder}: this holds another command's report. Give another --out.")


def write(path: Path, content: str | bytes) -> None:
    with staged(path) as new:
        new.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
