"""One text from a user's file, and where it came from."""

from pathlib import Path
from typing import Any, Literal, NamedTuple

from icodle.data.columns import DATE_COLUMNS, SPEAKER_COLUMNS, WRITER_COLUMNS
from icodle.data.documents import row_id, row_number
from icodle.data.tables import SPREADSHEET_ERRORS, Record, cell_text, find_column

_BLANKS = {"", "na", "n/a", "nan", "nat", "null", "-", "–", "?", "unknown", *SPREADSHEET_ERRORS}


class Entry(NamedTuple):
    """What the reader of a format gives. The date is spelt as in the file."""

    text: str
    date: str = ""
    speaker: str = ""
    cells: dict[str, Any] | None = None
    """Anything else, such as an id or a mood."""
    row: int = 0
    """Its row, where the file is a table."""


class Origin(NamedTuple):
    name: str
    """The file's name, or its path within the folder that was given."""
    path: Path = Path()
    unit: Literal["row", "entry", "turn", "text"] = "text"
    """A "text" is not numbered, as it is all there is under its name."""
    in_folder: bool = False
    is_table: bool = False
    """Whether the cells are the user's own columns."""


class Post(NamedTuple):
    origin: Origin
    number: int
    text: str
    cells: dict[str, Any]
    """A table's row. Any other post has `date`, `speaker`, `file` and `folder`."""

    @property
    def id(self) -> str:
        name, _, unit, in_folder, is_table = self.origin
        record = Record(self.number, self.cells)
        if unit == "text":
            return name
        prefix = f"{name}:" if in_folder or not is_table else ""
        return row_id(record) or prefix + row_number(record)

    @property
    def place(self) -> str:
        """Where a message should say that it is."""
        path, unit = self.origin.path, self.origin.unit
        return str(path) if unit == "text" else f"{path}, {unit} {self.number}"

    @property
    def heading(self) -> str:
        """For a person to find it by: its place, and any id, writer and date."""
        name, unit = self.origin.name, self.origin.unit
        sheet, *about = (
            self.cell(find_column(self.cells, names))
            for names in (["sheet"], WRITER_COLUMNS, SPEAKER_COLUMNS, DATE_COLUMNS)
        )
        if unit != "text":
            name = f"{name}, {sheet and f'sheet {sheet}, '}{unit} {self.number}"
        own = row_id(Record(self.number, self.cells))
        return " · ".join(filter(None, [name, own and f"id {own}", *about]))

    @property
    def about(self) -> dict[str, str]:
        """What output adds to the id. A table has columns of its own for these."""
        if self.origin.is_table or not self.cells:
            return {}
        return {"speaker": self.cells["speaker"], "date": self.cells["date"]}

    def cell(self, column: str | None) -> str:
        return cell_text(self.cells.get(column or "")).strip()

    def value(self, column: str | None) -> str:
        """The cell, or "" where it says that it has no value."""
        cell = self.cell(column)
        return "" if cell.lower() in _BLANKS else cell


def given_text(name: str, text: str) -> Post:
    """One that is no part of a file."""
    return Post(Origin(name), 1, text, {})
