"""Who wrote each post, when, and in which groups: a first pass, which keeps no text.

Any mistake in the input is met here, before the slow work of analysis starts.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress
from pathlib import Path

import numpy as np

from icodle.data.columns import DATE_COLUMNS, SPEAKER_COLUMNS, TEXT_COLUMNS, WRITER_COLUMNS
from icodle.data.dates import DateColumn
from icodle.data.posts.post import Post
from icodle.data.posts.reading import read_posts
from icodle.data.tables import column_key, find_column
from icodle.errors import IcodleError, suggest
from icodle.trends.groups import Grouping, Names, group_by, number


@dataclass(frozen=True, kw_only=True)
class Request:
    """The options of `icodle trends`, under the same names."""

    source: Path
    column: str | None = None
    user: str | None = None
    date: str | None = None
    date_order: str | None = None
    no_dates: bool = False
    by: Sequence[str] = ()
    against: str | None = None
    person: str | None = None
    min_posts: int = 1
    show_text: bool = False


@dataclass(frozen=True, eq=False)
class Metadata:
    request: Request
    chosen: np.ndarray
    """For each post in the source, whether it is reported on. All else is of the chosen posts."""
    people: Sequence[str]
    """The posts that name no writer are one person, whose name is empty."""
    person: np.ndarray
    day: np.ndarray
    groupings: Sequence[Grouping]
    shared_speakers: int = 0
    """How many names, such as "Client", speak in more than one file."""

    @property
    def is_diary(self) -> bool:
        return len(self.people) == 1

    @property
    def units(self) -> np.ndarray:
        """What an interval counts: people, or a diary's entries."""
        return _units(self.person)

    def texts(self) -> Iterator[str]:
        posts = read_posts(self.request.source, self.request.column)
        return (post.text for post in compress(posts, self.chosen))


def read_metadata(request: Request) -> Metadata:
    posts = read_posts(request.source, request.column)
    first = next(posts)
    edges = dict(map(_column_and_edges, request.by))
    writers, dates = Names(), DateColumn(request.date_order)
    columns = {column_key(name): Names() for name in edges}
    seen: set[str] = set()
    files_of = defaultdict(set)
    has_text = bytearray()
    for post in chain([first], posts):
        # The rows of a JSON file need not all have the same keys.
        if not seen.issuperset(post.cells):
            seen.update(post.cells)
            user = column_key(request.user or "") or find_column(seen, WRITER_COLUMNS)
            date = column_key(request.date or "") or find_column(seen, DATE_COLUMNS)
            speaker = find_column(seen - {user}, SPEAKER_COLUMNS)
        has_text.append(bool(post.text.strip()))
        name = post.cell(user)
        # A client's file or folder holds their therapist's turns too.
        if speaker and (turn := post.cell(speaker)):
            name = f"{name}: {turn}" if name else turn
            files_of[name].add(post.origin.name)
        writers.add(name)
        dates.add("" if request.no_dates else post.value(date), post.place)
        for key, cells in columns.items():
            cells.add(post.value(key))
    _check_columns(request, first, seen, [request.user, request.date, *edges])

    chosen = _choose(request, writers, np.frombuffer(has_text, bool))
    used, person = np.unique(writers.positions()[chosen], return_inverse=True)
    if request.show_text and len(used) > 1:
        raise IcodleError(
            f"{request.source}: --show-text quotes one person's entries, and this has "
            f"{len(used):,} people. Say whose with --person NAME."
        )
    groupings = []
    for name, cuts in edges.items():
        cells = columns[column_key(name)]
        grouping = group_by(name, cells.names, cells.positions()[chosen], _units(person), cuts)
        if not grouping.names:
            raise IcodleError(f'{request.source}: "{name}" is blank in every row. Drop its --by.')
        groupings.append(grouping.against(request.against or ""))
    _check_reference(request, groupings)
    people = [writers.names[position] for position in used]
    shared = 0 if request.user else sum(len(files_of[name]) > 1 for name in people)
    return Metadata(request, chosen, people, person, dates.ordinals()[chosen], groupings, shared)


def _units(person: np.ndarray) -> np.ndarray:
    return person if person.any() else np.arange(len(person))


def _column_and_edges(option: str) -> tuple[str, list[float]]:
    """`age`, or `age=18,25,40`."""
    name, _, listed = option.partition("=")
    edges = [number(edge) for edge in listed.split(",") if listed]
    if None in edges:
        raise IcodleError(f"--by {option}: give the numbers that start bands, as in age=18,25,40.")
    return name, [edge for edge in edges if edge is not None]


def _check_columns(
    request: Request, first: Post, seen: Collection[str], named: Sequence[str | None]
) -> None:
    text = column_key(request.column or "") or find_column(first.cells, TEXT_COLUMNS)
    for name in filter(None, named):
        if column_key(name) == text:
            raise IcodleError(
                f'{request.source}: "{name}" is the text itself. Name another column.'
            )
        if column_key(name) not in seen:
            hint = suggest(column_key(name), sorted(seen))
            raise IcodleError(f'{request.source}: found no column called "{name}". {hint}')


def _check_reference(request: Request, groupings: Sequence[Grouping]) -> None:
    names = [name for grouping in groupings for name in grouping.names]
    if request.against and column_key(request.against) not in map(column_key, names):
        hint = suggest(request.against, names) if names else "Give --by COLUMN as well."
        raise IcodleError(f'{request.source}: no group is called "{request.against}". {hint}')


def _choose(request: Request, writers: Names, has_text: np.ndarray) -> np.ndarray:
    """Somebody with no text at all, such as a row of totals, is no writer."""
    if not has_text.any():
        raise IcodleError(f"{request.source}: there is no text here. Check that it was saved.")
    person = writers.positions()
    chosen = np.bincount(person, has_text)[person] >= request.min_posts
    if request.person is not None:
        if (wanted := writers.find(request.person)) is None:
            hint = (
                f'Give a name as the file has it, such as "{max(writers.names)}".'
                if any(writers.names)
                else "No column names the writers: drop --person, or give --user COLUMN."
            )
            raise IcodleError(f'{request.source}: nobody is called "{request.person}". {hint}')
        chosen &= person == wanted
    if not chosen.any():
        raise IcodleError(
            f"{request.source}: nobody has {request.min_posts:,} posts. Lower --min-posts."
        )
    return chosen
