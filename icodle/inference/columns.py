"""Reading a table by the headings that a model was trained with."""

from contextlib import suppress
from pathlib import Path

from icodle import progress
from icodle.data.columns import TEXT_COLUMNS, WRITER_COLUMNS
from icodle.data.posts.folders import list_folder
from icodle.data.posts.reading import is_note
from icodle.data.tables import column_key, read_table
from icodle.errors import IcodleError
from icodle.inference.manifest import ColumnNames


def remembered(names: ColumnNames, path: Path) -> ColumnNames:
    """Those that this table has, or a folder's first. The usual headings stand in for the rest."""
    headings = _headings(path, names.text) if names.text or names.labels or names.group else set()

    def has(*wanted: str | None) -> bool:
        return all(name and column_key(name) in headings for name in wanted)

    return ColumnNames(
        text=names.text if has(names.text) else None,
        labels=names.labels if has(*names.labels) else (),
        # A group may be a thread or a ward, so a usual heading for writers comes first.
        group=names.group if has(names.group) and headings.isdisjoint(WRITER_COLUMNS) else None,
        none=names.none,
        rename=names.rename,
    )


def _headings(path: Path, text: str | None) -> set[str]:
    # The command's own reading says what is wrong with a file.
    with progress.quiet(), suppress(IcodleError, OSError, StopIteration):
        table = next(iter(list_folder(path, text).tables)) if path.is_dir() else path
        if not is_note(table):
            wanted = (column_key(text), *TEXT_COLUMNS) if text else TEXT_COLUMNS
            return set(next(read_table(table, wanted)).cells)
    return set()
