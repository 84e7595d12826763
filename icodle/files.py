"""Listing, the cache, and writing that happens whole or not at all."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import product
from pathlib import Path

import msgspec

BUNDLED = Path(__file__).with_name("bundled")
"""The model folder that ships with icodle."""
STAGING = ".icodle-staging-"
_NEW, _OLD, _LOCK, _JOURNAL = "new", "old", "lock", "journal.json"


def visible_files(folder: Path) -> list[Path]:
    """Those under it, by name. Hidden ones are backups, a Mac's twins and Office's locks."""
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
    ]


def read_files(folder: Path) -> dict[str, bytes]:
    """By their paths within it."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in visible_files(folder)
    }


def write_files(folder: Path, contents: Mapping[str, bytes]) -> None:
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def checksums(folder: Path) -> dict[str, str]:
    """Of every file under it, by its path within it."""
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): sha256(path) for path in paths}


def is_intact(folder: Path, name: str, checksum: str) -> bool:
    """Whether the folder has this very file. A shared folder's record could name any path."""
    path = folder.resolve() / name
    inside = path.is_relative_to(folder.resolve()) and os.path.realpath(path) == str(path)
    return inside and path.is_file() and sha256(path) == checksum


def relative_to_here(path: Path) -> Path:
    """The way to a path from the working folder, or the whole path if it is on another drive."""
    path = path.resolve()
    return Path(os.path.relpath(path)) if path.drive == Path.cwd().drive else path


def fingerprint(*parts: object) -> str:
    """A short key for values whose repr() is stable."""
    return hashlib.sha256(repr(parts).encode(errors="replace")).hexdigest()[:24]


def cache_folder(name: str) -> Path:
    from platformdirs import user_cache_path

    folder = Path(os.environ.get("ICODLE_CACHE") or user_cache_path("icodle"), name)
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    return folder


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """A path for a file or folder that takes `target`'s place only once the block has finished.

    This is for the cache and the like: a command's results go through `Output.writing`.
    A folder that another process has filled in the meantime is left as it is.
    """
    target = target.resolve()
    with staging_folder(target.parent) as scratch:
        yield (new := scratch / target.name)
        if new.is_dir() and target.is_dir():
            if any(target.iterdir()):
                return
            target.rmdir()
        new.replace(target)


@contextmanager
def staging_folder(parent: Path) -> Iterator[Path]:
    """An empty, hidden folder. If this process is killed, the next write to `parent` clears it."""
    from filelock import FileLock

    parent.mkdir(parents=True, exist_ok=True)
    clear_staging(parent)
    stage = Path(tempfile.mkdtemp(prefix=STAGING, dir=parent))
    try:
        with FileLock(stage / _LOCK):
            (stage / _OLD).mkdir()
            (stage / _NEW).mkdir()
            yield stage / _NEW
    finally:
        _clear(stage)


def swap_files(new: Path, earlier: Iterable[str]) -> None:
    """Move a staging folder's files into the folder that it lies in, in place of `earlier`.

    No system moves several files at once. So all the old ones leave before any new one comes,
    and until the journal is gone, clearing the staging folder puts the old ones back.
    """
    stage, folder = new.parent, new.parent.parent
    incoming = checksums(new)
    write_json(stage / _JOURNAL, incoming)
    _move(earlier, folder, stage / _OLD)
    _move(incoming, new, folder)
    (stage / _JOURNAL).unlink()


def clear_staging(parent: Path) -> None:
    """Undo and remove what killed processes left. A process that is writing holds its lock."""
    for old in parent.glob(f"{STAGING}*/{_OLD}"):  # It is made only once the lock is held.
        _clear(old.parent)


def _clear(stage: Path) -> None:
    from filelock import FileLock

    with suppress(OSError):  # It is in use, or another user's, or its old files cannot go back yet.
        with FileLock(stage / _LOCK, blocking=False):
            if (stage / _JOURNAL).exists():
                _undo_swap(stage)
        shutil.rmtree(stage)


def _undo_swap(stage: Path) -> None:
    folder, new, old = stage.parent, stage / _NEW, stage / _OLD
    with suppress(ValueError):  # If the journal was cut short, nothing has moved.
        incoming = msgspec.json.decode((stage / _JOURNAL).read_bytes(), type=dict[str, str])
        _move([name for name in incoming if is_intact(folder, name, incoming[name])], folder, new)
    _move(checksums(old), old, folder)
    (stage / _JOURNAL).unlink()


def _move(names: Iterable[str], source: Path, target: Path) -> None:
    """Those that are there and would replace nothing."""
    for name in names:
        if (source / name).exists() and not os.path.lexists(target / name):
            try:
                (target / name).parent.mkdir(parents=True, exist_ok=True)
                (source / name).rename(target / name)
            finally:
                for root, inner in product((source, target), Path(name).parents[:-1]):
                    _remove_if_empty(root / inner)


def _remove_if_empty(folder: Path) -> None:
    """Empty sub-folders, such as a SavedModel's assets, do not count."""
    if all(each.is_dir() and not each.is_symlink() for each in folder.rglob("*")):
        shutil.rmtree(folder, ignore_errors=True)


def write_json(path: Path, content: object) -> None:
    """NaN, which JSON lacks, is written as null."""
    path.write_bytes(msgspec.json.format(msgspec.json.encode(content)) + b"\n")
