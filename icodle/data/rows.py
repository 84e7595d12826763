"""Labelled rows, from any table."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from icodle.data.columns import GROUP_COLUMNS, LABEL_COLUMNS
from icodle.data.documents import cited_id, read_texts
from icodle.data.sentence_labels import labelled_sentences
from icodle.data.tables import (
    SPREADSHEET_ERRORS,
    Record,
    cell_text,
    column_key,
    find_column,
    writer_key,
)
from icodle.errors import IcodleError, suggest
from icodle.forms import find_form
from icodle.text.privacy import Writer

if TYPE_CHECKING:  # The journal page reads the corpus, and the inference install has no pydantic.
    from icodle.data.settings import Columns

PARTS = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("dev", "development", "val", "valid", "validation"), "dev"),
    **dict.fromkeys(("test", "testing", "holdout", "held out"), "test"),
}
MIN_SPAN_WORDS = 4
_YES, _NO = {"1", "true", "yes", "y", "x", "✓", "✔"}, {"0", "false", "no", "n"}
_QUOTED_NAMES = re.compile(r"[\[({](?:'[^']*',?\s*)+[\])}]")


@dataclass(frozen=True, slots=True)
class Row:
    id: str
    text: str
    labels: tuple[str, ...] | None
    """The main one first. Empty where none applies, and None where the row is unlabelled."""
    votes: dict[str, float] = field(default_factory=dict)
    group: str | None = None
    span: tuple[int, int] | None = None
    risk: float | None = None
    """The probability that it shows risk, where that is known."""
    part: str | None = None
    """train, dev or test, where the source fixes it."""
    source: str = ""
    number: int = 0
    certainty: float = 1.0
    """The probability that its labels apply."""
    group_is_entry: bool = field(default=False, repr=False)
    """Its group is then no person, and only keeps an entry's sentences together."""
    ratings: tuple[tuple[str, ...], ...] = field(default=(), repr=False)
    """The labels that each rater chose, where each has a column."""
    raters: int = field(default=0, repr=False)
    """How many people gave the votes, where the source says so."""

    @property
    def place(self) -> str:
        return f"{self.source}, row {self.number}"

    @property
    def writer(self) -> Writer:
        return Writer(self.group or self.text, bool(self.group) and not self.group_is_entry)


def read_rows(path: Path, columns: Columns) -> Iterator[Row]:
    """The rows that have text, with their labels still spelt as in the file.

    An entry that is labelled sentence by sentence gives a row for each sentence.
    """
    for record, text in read_texts(path, columns.text):
        if text.strip():
            try:
                row = _row(path, record, text, columns)
                sentences = _parse(record.cells.get("sentences"))
                by_sentence = row.labels is None and isinstance(sentences, list)
                yield from _sentence_rows(row, sentences) if by_sentence else [row]
            except (ValueError, TypeError, RecursionError) as error:
                raise IcodleError(f"{path}, row {record.number}: {error}") from None


def _row(path: Path, record: Record, text: str, columns: Columns) -> Row:
    cells = record.cells
    group = (
        _required_column(cells, columns.group)
        if columns.group
        else find_column(cells, GROUP_COLUMNS)
    )
    risk = _flag_text(cells.get("risk"))
    return Row(
        id=cited_id(path.name, record),
        text=text,
        labels=_labels(cells, columns),
        votes=_votes(cells, columns),
        group=writer_key(cells.get(group or "")) or None,
        span=_span(cells, text),
        risk=risk in _YES if risk in _YES | _NO else None,
        part=_part(cells),
        source=path.name,
        number=record.number,
        ratings=_ratings(cells, columns),
        raters=int(raters) if (raters := _flag_text(cells.get("raters"))).isdecimal() else 0,
    )


def _sentence_rows(entry: Row, sentences: list) -> Iterator[Row]:
    for position, sentence in enumerate(labelled_sentences(sentences, entry.text), 1):
        yield replace(
            entry,
            id=f"{entry.id}/{position}",
            text=entry.text[sentence.start : sentence.end],
            labels=sentence.known_labels,
            group=entry.group or f"{entry.source}:{entry.id}",
            group_is_entry=not entry.group,
            span=None,
            risk=sentence.risk,
            certainty=sentence.certainty,
        )


def _required_column(cells: dict[str, Any], name: str) -> str:
    if (key := column_key(name)) not in cells:
        raise ValueError(f'there is no column "{name}". {suggest(key, cells)}')
    return key


def _flag_text(cell: Any) -> str:
    """pandas writes 1 as 1.0 in a column that has blanks."""
    return cell_text(cell).strip().lower().removesuffix(".0")


def _part(cells: dict[str, Any]) -> str | None:
    """A part that is not understood is refused, or its rows would be trained on."""
    split = column_key(cell_text(cells.get("split")))
    if split and split not in PARTS:
        raise ValueError(
            f'the split "{split[:30]}" is not train, dev or test. Change it, or rename the column.'
        )
    return PARTS.get(split or column_key(cells.get("sheet")))


def _parse(cell: Any) -> Any:
    """A list or mapping that was typed into a cell, as JSON or as Python or NumPy prints it."""
    if isinstance(cell, str) and _QUOTED_NAMES.fullmatch(cell.strip()):
        return cell.split("'")[1::2]
    if isinstance(cell, str) and cell.lstrip().startswith(("[", "{")):
        try:
            return msgspec.json.decode(cell if '"' in cell else cell.replace("'", '"'))
        except msgspec.DecodeError:
            return cell.strip().strip("[]")
    return cell


def label_names(cell: Any) -> list[str]:
    cell = _parse(cell)
    if isinstance(cell, dict) and set(map(_flag_text, cell.values())) <= _YES | _NO:
        cell = [name for name, mark in cell.items() if _flag_text(mark) in _YES]
    if isinstance(cell, dict) or (
        isinstance(cell, list) and len(cell) > 2 and set(map(_flag_text, cell)) <= {"0", "1"}
    ):
        raise ValueError("expected the names of labels. Or give each label a column of 1 and 0.")
    if isinstance(cell, list):
        names = [cell_text(name) for name in cell] or ["none"]
    else:
        names = re.split(r"[;|\r\n]", cell_text(cell))
    return [
        re.sub(r"^(-?\d+)\.0$", r"\1", name)
        for name in map(str.strip, names)
        if name and name.lower() not in SPREADSHEET_ERRORS
    ]


def _label_columns(cells: dict[str, Any]) -> list[str]:
    if main := find_column(cells, LABEL_COLUMNS):
        return [main, *(key for key in cells if key.startswith("secondary distortion"))]
    return [key for key in cells if find_form(key)]


def _labels(cells: dict[str, Any], columns: Columns) -> tuple[str, ...] | None:
    keys = [_required_column(cells, name) for name in columns.labels] or _label_columns(cells)
    marks = {key: mark for key in keys if (mark := _flag_text(cells[key]))}
    odd = [key for key, mark in marks.items() if mark not in _YES | _NO]
    one_for_each_form = all(map(find_form, keys))
    if one_for_each_form and odd:
        raise ValueError(f'the column "{odd[0]}" takes 1 or 0, not "{marks[odd[0]][:30]}".')
    if marks and not odd and (len(keys) > 1 or one_for_each_form):
        return tuple(key for key, mark in marks.items() if mark in _YES)
    return tuple(name for key in keys for name in label_names(cells[key])) or None


def _votes(cells: dict[str, Any], columns: Columns) -> dict[str, float]:
    votes: Any = Counter()
    for key in [_required_column(cells, name) for name in columns.votes] or ["votes"]:
        cell = _parse(cells.get(key))
        if not columns.votes and _flag_text(cell).lstrip("-").isdigit():
            continue  # A forum's count of up-votes.
        if not isinstance(cell, dict):
            votes.update(label_names(cell))
            continue
        for name, number in cell.items():
            if not re.fullmatch(r"\d+(\.\d+)?", str(number or 0)):
                raise ValueError(f'the votes for "{name}" must be a number, 0 or more.')
            votes[name] += float(number or 0)
    return dict(+votes)


def _ratings(cells: dict[str, Any], columns: Columns) -> tuple[tuple[str, ...], ...]:
    if len(columns.votes) < 2:
        return ()
    each = [cells[column_key(name)] for name in columns.votes]
    if any(isinstance(_parse(cell), dict) for cell in each):
        return ()
    return tuple(tuple(names) for cell in each if (names := label_names(cell)))


def _span(cells: dict[str, Any], text: str) -> tuple[int, int] | None:
    span = _parse(cells.get("span") or cells.get("distorted part"))
    if isinstance(span, list):
        ends = [int(end) for end in map(_flag_text, span) if end.isdecimal()]
        if not len(span) == len(ends) == 2 or not ends[0] < ends[1] <= len(text):
            raise ValueError(f"the span must be [start, end] within {len(text)} characters.")
        return ends[0], ends[1]
    quoted = cell_text(span).strip()
    if quoted and quoted not in text:
        # Annotators join sentences from several places.
        sentences = (each.strip() for each in re.split(r"[.!?…\n]", quoted))
        found = [each for each in sentences if len(each.split()) >= MIN_SPAN_WORDS and each in text]
        quoted = max(found, key=len, default="")
    return (start := text.find(quoted), start + len(quoted)) if quoted else None
