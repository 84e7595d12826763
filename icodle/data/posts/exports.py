"""What apps export: the journal page, Day One, Daylio, Telegram and Messenger."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar
from zoneinfo import ZoneInfo

import msgspec
from msgspec import Meta, Struct, field

from icodle.data.documents import read_texts
from icodle.data.posts.post import Entry
from icodle.data.posts.rendering import HEADING, markdown_text, typed_html_text
from icodle.data.tables import MAX_JSON_CHARACTERS, cell_text, column_key, decode_json, file_type
from icodle.decoding import open_text, read_whole
from icodle.errors import IcodleError
from icodle.file_types import MARKDOWN, PARQUET, WORKBOOKS

T = TypeVar("T")

_LIST_OF_POSTS = re.compile(r'"(?:entries|messages)"\s*:\s*\[')
_JSON_LINES = re.compile(r"\{.*\}\s*\n\s*\{")
_DAYLIO_COLUMNS = {"mood", "activities", "note"}


def reader_of(path: Path, column: str | None = None) -> Callable[[Path], Iterator[Entry]] | None:
    """By how the file starts. None if it is no export, or another column is wanted."""
    if file_type(path) in (*WORKBOOKS, *PARQUET, *MARKDOWN, ".jsonl"):
        return None
    with open_text(path) as file:
        start = file.read(100_000).lstrip()
    if start.startswith("{"):
        # A row of a table may have such a list too, beside its text.
        has_posts = _LIST_OF_POSTS.search(start.partition('"text"')[0])
        return _read_json if has_posts and not _JSON_LINES.match(start) and not column else None
    for line in start.splitlines()[:10]:
        keys = {column_key(name.strip(' "')) for name in re.split("[,;\t|]", line)}
        if keys > _DAYLIO_COLUMNS and keys & {"full date", "year"}:
            return _read_daylio if column_key(column or "note") == "note" else None
    return None


def _read_daylio(path: Path) -> Iterator[Entry]:
    for (row, cells), note in read_texts(path, "note"):
        parts = [cell_text(cells.get("note title")).strip(), _plain(typed_html_text(note))]
        # Its "date" has no year, which early versions give in a column of its own.
        day = cells["full date"] if "full date" in cells else f"{cells.get('date')} {cells['year']}"
        kept: dict[str, Any] = {
            key: cells[key] for key in ("mood", "activities", "weekday") if key in cells
        }
        date = f"{day} {cells.get('time', '')}".strip() if day.strip() else ""
        yield Entry("\n\n".join(filter(None, parts)), date, cells=kept, row=row)


class _Thought(Struct):
    response: str = ""


class _JournalEntry(Struct):
    id: str
    date: str
    text: str
    event: str = ""
    risk: list[str] = []
    thoughts: list[_Thought] = []


class _Journal(Struct):
    version: Literal[1]
    entries: list[_JournalEntry]

    def read(self) -> Iterator[Entry]:
        """The Mood Log's words would change the figures, so they count only for a notice."""
        for each in self.entries:
            parts = [each.text, *[each.event] * ("event" in each.risk)]
            parts += [thought.response for thought in each.thoughts if "response" in each.risk]
            yield Entry("\n\n".join(filter(None, parts)), each.date, cells={"id": each.id})


class _DayOneEntry(Struct, rename="camel"):
    creation_date: datetime
    text: str | None = None
    time_zone: str | None = None


class _DayOne(Struct):
    entries: list[_DayOneEntry]

    def read(self) -> Iterator[Entry]:
        """It stores times in UTC, which would move an evening's entry to the next day."""
        for each in self.entries:
            when = each.creation_date
            with suppress(KeyError, ValueError, OSError, OverflowError):
                when = when.astimezone(ZoneInfo(each.time_zone or ""))
            yield Entry(_plain(markdown_text(each.text or "")), _spelt(when))


class _TelegramPart(Struct):
    text: str


class _TelegramMessage(Struct):
    type: str
    date: datetime
    text: str | list[str | _TelegramPart] = ""
    sender: str | None = field(name="from", default=None)
    forwarded_from: str | None = None


class _Telegram(Struct):
    messages: list[_TelegramMessage]

    def read(self) -> Iterator[Entry]:
        for each in self.messages:
            parts = [each.text] if isinstance(each.text, str) else each.text
            text = "".join(part if isinstance(part, str) else part.text for part in parts)
            if each.type == "message" and text:
                yield Entry(text, _spelt(each.date), each.forwarded_from or each.sender or "")


class _MessengerMessage(Struct):
    sender_name: str
    timestamp_ms: Annotated[int, Meta(ge=0, lt=2**42)]
    content: str = ""


class _Messenger(Struct):
    messages: list[_MessengerMessage]

    def read(self) -> Iterator[Entry]:
        """The newest is first."""
        for each in reversed(self.messages):
            if each.content:
                when = _spelt(datetime.fromtimestamp(each.timestamp_ms / 1000, UTC))
                yield Entry(_from_bytes(each.content), when, _from_bytes(each.sender_name))


def _read_json(path: Path) -> Iterator[Entry]:
    content = decode_json(path, read_whole(path, MAX_JSON_CHARACTERS, "Export less at a time."))
    if content.get("format") == "icodle-journal":
        if isinstance(version := content.get("version"), int) and version > 1:
            raise IcodleError(f"{path}: this journal has format version {version}. Upgrade icodle.")
        return _checked(path, content, _Journal, "the journal page").read()
    if "entries" in content:
        return _checked(path, content, _DayOne, "Day One").read()
    if "participants" in content:
        return _checked(path, content, _Messenger, "Messenger").read()
    return _checked(path, content, _Telegram, "Telegram, for one chat,").read()


def _checked(path: Path, content: Any, shape: type[T], app: str) -> T:
    try:
        return msgspec.convert(content, shape, strict=False)
    except msgspec.ValidationError as error:
        raise IcodleError(
            f"{path}: this is not as {app} exports it ({error}). Export it again, or if it is "
            "another app's, save it as CSV with a column called text."
        ) from None


def _plain(text: str) -> str:
    return text.replace(HEADING, "")


def _from_bytes(text: str) -> str:
    """Messenger writes each byte of UTF-8 as a character."""
    with suppress(UnicodeError):
        return text.encode("latin-1").decode()
    return text


def _spelt(when: datetime) -> str:
    return f"{when:%Y-%m-%d %H:%M}"
