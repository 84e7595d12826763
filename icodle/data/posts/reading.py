"""The posts in any file or folder, one at a time."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from icodle.data.documents import is_prose, read_pieces, read_texts
from icodle.data.posts import exports, turns
from icodle.data.posts.entries import date_in_name, front_matter, split_entries
from icodle.data.posts.folders import list_folder
from icodle.data.posts.post import Entry, Origin, Post
from icodle.data.posts.rendering import markdown_text, read_html, read_word
from icodle.data.tables import file_type, may_hold_table
from icodle.decoding import is_pipe
from icodle.errors import IcodleError
from icodle.file_types import (
    CAPTIONS,
    HTML,
    MARKDOWN,
    NOTES,
    TABLES,
    WORD,
    WORKBOOKS,
    check_type,
)

_OLD_MAC_LINE_END = re.compile(r"\r(?!\n)")


def read_posts(source: Path, column: str | None = None) -> Iterator[Post]:
    """A folder is listed at once, before any output can appear in it."""
    check_type(source)
    if not source.is_dir():
        return _at_least_one(source, _file_posts(Origin(source.name, source), column))
    origins = [
        Origin(path.relative_to(source).as_posix(), path, in_folder=True)
        for path in list_folder(source, column).read
    ]
    return _at_least_one(source, chain.from_iterable(_file_posts(o, column) for o in origins))


def is_note(path: Path, column: str | None = None) -> bool:
    """Whether it is running text, and neither a table nor an app's export."""
    if file_type(path) in (*WORD, *HTML, *CAPTIONS):
        return True
    return is_prose(path, column) and not exports.reader_of(path)


def _at_least_one(source: Path, posts: Iterator[Post]) -> Iterator[Post]:
    if not (first := next(posts, None)):
        raise IcodleError(f"{source}: there is no text here. Check that it was saved.")
    return chain([first], posts)


def _file_posts(origin: Origin, column: str | None) -> Iterator[Post]:
    path, suffix = origin.path, file_type(origin.path)
    if suffix in CAPTIONS:
        return _numbered(origin, turns.read_captions(path, date_in_name(Path(origin.name))))
    # In a folder, --column is for its tables.
    if is_note(path, None if origin.in_folder else column):
        return _note_posts(origin)
    if read := exports.reader_of(path, column):
        return _numbered(origin, read(path))
    known = column or suffix in (*TABLES, *WORKBOOKS, *NOTES, ".json") or is_pipe(path)
    if not known and not may_hold_table(path):
        raise IcodleError(
            f"{path}: icodle does not read {f'{suffix} files' if suffix else 'a file of no type'}. "
            "If it is plain text, end its name with .txt. Or save it as .docx, .html or CSV."
        )
    return _rows(origin._replace(unit="row", is_table=True), column)


def _rows(origin: Origin, column: str | None) -> Iterator[Post]:
    where = _where(origin) if origin.in_folder else None
    for (number, cells), text in read_texts(origin.path, column):
        yield Post(origin, number, text, where | cells if where else cells)


def _note_posts(origin: Origin) -> Iterator[Post]:
    """The first piece of a long file shows whether it is a conversation."""
    day = date_in_name(Path(origin.name))
    pieces = _shown_pieces(origin.path, day)
    first = next(pieces)
    day, pieces = first.day, chain([first], pieces)
    if read := turns.reader_of(first.text):
        lines = (line for piece in pieces for line in piece.text.splitlines())
        yield from _numbered(origin, read(chain(first.titles, lines), day))
        return
    for piece in pieces:
        entries = split_entries(piece.text, day, piece.titles)
        yield from _numbered(origin, entries, alone=len(entries) == 1, offset=piece.offset)
        day = entries[-1].date


class _Piece(NamedTuple):
    offset: int | None
    text: str
    day: str
    titles: list[str]


def _shown_pieces(path: Path, day: str) -> Iterator[_Piece]:
    suffix = file_type(path)
    if suffix in (*WORD, *HTML):
        yield _Piece(None, read_word(path) if suffix in WORD else read_html(path), day, [])
        return
    for offset, text in read_pieces(path):
        text, titles = _OLD_MAC_LINE_END.sub("\n", text), list[str]()
        if not offset:
            text, day, titles = front_matter(text, day)
        yield _Piece(offset, markdown_text(text) if suffix in MARKDOWN else text, day, titles)


def _numbered(
    origin: Origin, entries: Iterable[Entry], alone: bool = False, offset: int | None = None
) -> Iterator[Post]:
    where = _where(origin)
    if offset is not None:
        origin = origin._replace(name=f"{origin.name}+{offset}")
    for number, (text, date, speaker, cells, row) in enumerate(entries, 1):
        own = origin._replace(
            unit="row" if row else "text" if alone else "turn" if speaker else "entry"
        )
        cells = (cells or {}) | where | {"date": date, "speaker": speaker}
        yield Post(own, row or number, text, cells)


def _where(origin: Origin) -> dict[str, str]:
    """For --user: the file, and the first folder on its path."""
    folder, slash, _ = origin.name.partition("/")
    return {"file": origin.name, "folder": folder if slash else ""}
