"""A person as one text: their posts in date order, with a separator between them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from icodle import progress
from icodle.data import erisk
from icodle.data.columns import DATE_COLUMNS, WRITER_COLUMNS
from icodle.data.dates import sort_keys
from icodle.data.documents import read_texts
from icodle.data.erisk import Writing
from icodle.data.posts.reading import is_note, read_posts
from icodle.data.rows import Row, read_rows
from icodle.data.settings import Columns
from icodle.data.tables import MAX_CHARACTERS, cell_text, column_key, find_column, writer_key
from icodle.errors import IcodleError

SEPARATOR = "\u2029"
"""The paragraph separator, which models that know nothing of posts read as a space."""
# Elsewhere a "subject" may be a topic, but a table of people must name them.
_PERSON_COLUMNS = (*WRITER_COLUMNS, "subject")
_ORDER_COLUMNS = (*DATE_COLUMNS, "order")


def join_posts(posts: Iterable[str]) -> str:
    """One person's posts, oldest first, as the text that a person model takes."""
    return SEPARATOR.join(post.replace(SEPARATOR, "\n") for post in posts)


def split_posts(history: str) -> list[str]:
    return history.split(SEPARATOR)


def read_histories(
    source: Path, column: str | None = None, person: str | None = None
) -> Iterator[tuple[str, str]]:
    """Each person's name and history, from a table, eRisk's files, a diary or a conversation."""
    if is_note(source, column) and not erisk.person_files(source):
        own = defaultdict(list)
        for post in read_posts(source):
            own[post.cell("speaker") or post.origin.name].append(post.text)
        yield from ((name, join_posts(texts)) for name, texts in own.items())
        return
    columns = Columns(text=column, group=person)
    posts = list(erisk.read_writings(source)) or _table_posts(source, columns)
    for positions, history in _histories(posts):
        yield posts[positions[0]].person, history


def read_people(path: Path, columns: Columns) -> list[Row]:
    """A row for each person of a table. It has the id of their first row, and not their name."""
    posts, rows = _table_posts(path, columns), list(read_rows(path, columns))
    people = []
    for positions, history in _histories(posts):
        own = [rows[position] for position in sorted(positions)]
        labelled = _consistent([row for row in own if row.labels is not None] or own, "labels")
        part = _consistent([row for row in own if row.part] or own, "part").part
        group = writer_key(posts[positions[0]].person)
        people.append(replace(labelled, text=history, group=group, part=part, span=None))
    return people


def read_erisk(source: Path) -> list[Row]:
    """A row for each person. One whom the truth file lacks is unlabelled."""
    truth, posts = erisk.read_truth(source), list(erisk.read_writings(source))
    names = {writer_key(post.person) for post in posts}
    if missing := truth.keys() - names:
        progress.caveat(f"People in the truth file who have no posts: {len(missing):,}.")
    return [
        Row(name, history, truth.get(writer_key(name)), group=name, source=source.name, number=n)
        for n, (positions, history) in enumerate(_histories(posts), 1)
        if (name := posts[positions[0]].person)
    ]


def _table_posts(path: Path, columns: Columns) -> list[Writing]:
    if path.is_dir():
        raise IcodleError(f"{path}: no eRisk file with posts is in this folder. Name a table.")
    wanted = (column_key(columns.group),) if columns.group else _PERSON_COLUMNS
    posts = []
    for record, text in read_texts(path, columns.text):
        if not text.strip():
            continue
        cells, place = record.cells, f"{path}, row {record.number}"
        if not (person := cell_text(cells.get(find_column(cells, wanted) or "")).strip()):
            raise IcodleError(
                f"{place}: nothing says whose post this is. Fill in a column called "
                f'"{columns.group or "user"}" on every row.'
            )
        date = cell_text(cells.get(find_column(cells, _ORDER_COLUMNS) or ""))
        posts.append(Writing(place, person, date, text))
    return posts


def _histories(posts: Sequence[Writing]) -> Iterator[tuple[list[int], str]]:
    """For each person, the positions of their posts in date order, and the history."""
    when = sort_keys([post.date for post in posts], [post.place for post in posts])
    people = defaultdict(list)
    for position, post in enumerate(posts):
        people[writer_key(post.person)].append(position)
    for positions in people.values():
        positions.sort(key=when.__getitem__)
        history = join_posts(posts[position].text for position in positions)
        if len(history) > MAX_CHARACTERS:
            raise IcodleError(
                f"{posts[positions[0]].place}: this person's posts have over "
                f"{MAX_CHARACTERS:,} characters, which is the limit. Leave some out."
            )
        yield positions, history


def _consistent(rows: Sequence[Row], field: str) -> Row:
    """The first of a person's rows, if all say the same in this field."""
    first = rows[0]
    for row in rows:
        if column_key(getattr(row, field)) != column_key(getattr(first, field)):
            what = "label" if field == "labels" else "split"
            raise IcodleError(
                f"{row.place}: the {what} differs from that of row {first.number}, by the same "
                f"person. Give each person one {what}."
            )
    return first
