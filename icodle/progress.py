"""Progress and warnings, which go to standard error."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from rich.console import Console
from rich.progress import track as rich_track

T = TypeVar("T")

# Markup is off, as messages hold users' labels and file names.
console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def note(message: str) -> None:
    console.print(message)


def track(items: Iterable[T], description: str, total: int | None = None) -> Iterable[T]:
    """The items, with a progress bar where standard error is a terminal."""
    if console.quiet or not console.is_terminal:
        return items
    return rich_track(items, description, total=total, console=console, transient=True)


@contextmanager
def quiet() -> Iterator[None]:
    before, console.quiet = console.quiet, True
    try:
        yield
    finally:
        console.quiet = before
