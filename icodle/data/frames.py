"""DataFrames as passing files, so that they are read, and sent to workers, as any table is."""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from icodle.data.columns import ID_COLUMNS
from icodle.data.tables import column_key, find_column
from icodle.data.texts import column_names
from icodle.errors import IcodleError
from icodle.settings import FRAMES_PREFIX


def is_table(given: Any) -> bool:
    """A DataFrame of pandas or Polars, or a dict of columns."""
    return column_names(given) is not None


@dataclass(frozen=True)
class Frames:
    folder: Path

    def save(self, table: Any, name: str, *, index_is_id: bool = True) -> str:
        """The path of its file. A row with no id of its own gets its index."""
        import pandas

        name = re.sub(r"[^\w .()+-]", "-", name)
        names = (f"{name}-{number}" if number > 1 else name for number in count(1))
        path = next(self.folder / each for each in names if not (self.folder / each).exists())
        try:
            if not isinstance(table, pandas.DataFrame):
                table = pandas.DataFrame({k: list(table[k]) for k in column_names(table) or ()})
            if table.index.name is not None and table.index.name not in table.columns:
                table = table.assign(**{str(table.index.name): table.index})
            if index_is_id and not find_column([*map(column_key, table.columns)], ID_COLUMNS):
                table = table.assign(id=table.index.map(str))
            lines = table.to_json(
                orient="records", lines=True, date_format="iso", double_precision=15
            )
        except (TypeError, ValueError, OverflowError) as error:
            raise IcodleError(f"{path.name}: this is no table of rows. {error}") from None
        path.write_text(lines, encoding="utf-8")
        return str(path)


@contextmanager
def saved_frames() -> Iterator[Frames]:
    """Only their owner can read the files, which go when the block ends."""
    with tempfile.TemporaryDirectory(prefix=FRAMES_PREFIX) as folder:
        try:
            yield Frames(Path(folder))
        except IcodleError as error:
            error.args = (str(error).replace(folder + os.sep, ""),)
            raise
