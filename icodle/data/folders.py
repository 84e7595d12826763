"""The texts to analyse in a folder of tables, such as Spark and Dask write."""

from collections.abc import Iterator
from pathlib import Path

from icodle import progress
from icodle.data.documents import Document, cited_id, heading, read_texts
from icodle.data.tables import file_type
from icodle.errors import IcodleError
from icodle.files import visible_files

TABLES = (".csv", ".tsv", ".jsonl", ".parquet", ".pq")


def read_folder(
    folder: Path, column: str | None = None, *, headings: bool = False
) -> Iterator[Document]:
    """Every table under it, by name. A row with no id is known as FILE:ROW."""
    tables, skipped = list_tables(folder)
    if skipped:
        progress.note(skipped)
    name = heading if headings else cited_id
    return (
        (name(path.relative_to(folder).as_posix(), record), text)
        for path in tables
        for record, text in read_texts(path, column)
    )


def list_tables(folder: Path) -> tuple[list[Path], str]:
    """The tables under it, and a sentence on the other files if there are any."""
    files = [path for path in visible_files(folder) if _has_data(path, folder)]
    tables = [path for path in files if file_type(path) in TABLES]
    if not tables:
        raise IcodleError(f"{folder}: no {', '.join(TABLES)} file is in this folder. Name a file.")
    if not (others := [path.name for path in files if file_type(path) not in TABLES]):
        return tables, ""
    return tables, f"Files of other types are left out: {len(others):,}, such as {others[0]}."


def _has_data(path: Path, folder: Path) -> bool:
    """An empty file may be our own output, which would then be read for ever."""
    bookkeeping = any(part.startswith("_") for part in path.relative_to(folder).parts)
    return not bookkeeping and path.stat().st_size > 0
