"""Progress and warnings, which go to standard error."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from typing import TypeVar

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn
from rich.progress import track as rich_track

T = TypeVar("T")

# Markup is off, as messages hold users' labels and file names.
console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
_standing: list[RenderableType] = []
_recordings: list[list[str]] = []


def note(message: str) -> None:
    console.print(message)


def caveat(message: str) -> None:
    """A note on data that was left out. Reports get shared, so it has no path and no text."""
    note(message)
    for caveats in _recordings:
        if message not in caveats:
            caveats.append(message)


@contextmanager
def recorded_caveats() -> Iterator[list[str]]:
    """Those that are given meanwhile, for a report to repeat."""
    caveats: list[str] = []
    _recordings.append(caveats)
    try:
        yield caveats
    finally:
        _recordings.pop()


def is_watched() -> bool:
    """Whether progress goes to a terminal that can redraw it, and not to a log."""
    return console.is_interactive and not console.quiet


def track(items: Iterable[T], description: str, total: int | None = None) -> Iterable[T]:
    """The items, with a progress bar where standard error is a terminal."""
    if not is_watched():
        return items
    return rich_track(items, description, total=total, console=console, transient=True)


@contextmanager
def working(description: str) -> Iterator[None]:
    """In a terminal, a clock runs under whatever `redraw` last gave, and both go at the end."""
    clock = Progress(SpinnerColumn(), description, TimeElapsedColumn(), console=console)
    clock.add_task(description, total=None)
    live = Live(
        get_renderable=lambda: Group(*_standing, clock),
        console=console,
        transient=True,
        redirect_stdout=False,
    )
    redraw()
    with live if is_watched() else nullcontext():
        yield


def redraw(*views: RenderableType) -> None:
    _standing[:] = views


@contextmanager
def quiet() -> Iterator[None]:
    before, console.quiet = console.quiet, True
    try:
        yield
    finally:
        console.quiet = before
