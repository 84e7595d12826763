"""Which of a folder's files are read: notes, apps' exports, and tables such as Spark writes."""

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from icodle import progress
from icodle.data.documents import read_texts
from icodle.data.posts import exports
from icodle.data.tables import NoTextColumn, file_type
from icodle.errors import IcodleError
from icodle.file_types import HTML, NOTES, TABLES, check_type
from icodle.files import visible_files

# A report quotes the support notice, and analyze's CSV would count each text twice.
_OUR_OUTPUT = re.compile(
    rb"(?s)id,text,score,flagged,label,risk,"
    rb"|<!doctype html>.*\"default-src 'none'; (?:img-src data:; )?style-src 'unsafe-inline'\">"
)
_ABOUT_THE_DATA = ("readme", "license", "licence")


class Listing(NamedTuple):
    notes: list[Path]
    tables: list[Path]
    others: list[Path]

    @property
    def read(self) -> list[Path]:
        return [*self.notes, *self.tables]


def list_folder(folder: Path, column: str | None = None) -> Listing:
    """Each kind by name. Hidden and empty files, and icodle's own results, are in none."""
    files = [path for path in visible_files(folder) if _has_data(path, folder)]
    notes = [path for path in files if file_type(path) in NOTES or _is_export(path)]
    tables = [path for path in files if file_type(path) in TABLES and not _is_export(path)]
    if tables:
        notes = [path for path in notes if path.stem.lower() not in _ABOUT_THE_DATA]
    if notes:  # Among notes, a table may well be a budget.
        tables = [path for path in tables if _has_texts(path, column)]
    others = sorted({*files} - {*notes, *tables})
    if not notes and not tables:
        if others:
            check_type(others[0])
        raise IcodleError(
            f"{folder}: no .csv, .txt, .md, .docx or other file that icodle reads is in it."
        )
    return Listing(notes, tables, others)


def _has_data(path: Path, folder: Path) -> bool:
    """An empty file may be our own output, which would then be read for ever."""
    suffix = file_type(path)
    bookkeeping = any(part.startswith("_") for part in path.relative_to(folder).parts)
    if (bookkeeping and suffix not in NOTES) or not path.stat().st_size:
        return False
    if suffix not in (*HTML, ".csv"):
        return True
    with path.open("rb") as file:
        return not _OUR_OUTPUT.match(file.read(400))


def _is_export(path: Path) -> bool:
    with suppress(IcodleError):  # What is not even text is no export.
        return file_type(path) in (".json", ".csv") and bool(exports.reader_of(path))
    return False


def _has_texts(path: Path, column: str | None) -> bool:
    try:
        with progress.quiet():
            return any(read_texts(path, column))
    except NoTextColumn:
        return False
