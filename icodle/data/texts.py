"""The texts in what a Python caller passes."""

from collections.abc import Iterable, Mapping
from typing import Any

from icodle.data.columns import TEXT_COLUMNS
from icodle.data.tables import column_key, find_column
from icodle.errors import IcodleError


def as_texts(given: Any) -> Iterable:
    """The items of a list, Series or stream, or the column of text of a table, dict or array.

    A table or dict, iterated itself, would give its column names. A stream is left unread.
    """
    if (names := column_names(given)) is not None:
        given = given[_text_column(names)]
    if isinstance(given, str | bytes):
        raise IcodleError("Expected several texts, but got one. Put it in a list.")
    shape = tuple(getattr(given, "shape", (0,)))
    if shape[1:] == (1,):
        return given[:, 0]
    if len(shape) != 1 or isinstance(given, Mapping) or not isinstance(given, Iterable):
        size = f" of shape {shape}" if len(shape) != 1 else ""
        raise IcodleError(
            f"Expected a list or one column of texts, but got a {type(given).__name__}{size}."
        )
    return given


def column_names(given: Any) -> list | None:
    if isinstance(given, Mapping):
        return list(given)
    # PyArrow's `columns` are the values. A pandas Series has an attribute for each index label.
    for attribute in ("column_names", "columns"):
        if hasattr(type(given), attribute):
            return list(getattr(given, attribute))
    return None


def _text_column(names: list) -> Any:
    keys = {column_key(name): name for name in names}
    if key := find_column(keys, TEXT_COLUMNS):
        return keys[key]
    if len(names) == 1:
        return names[0]
    # The keys of a dict may be the texts themselves, so they are not quoted.
    raise IcodleError(
        f'None of these {len(names):,} columns or keys is called "text". Pass the texts alone, as '
        'in table["notes"] or texts.values().'
    )
