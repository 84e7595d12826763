"""Listing, the cache, and writing that happens whole or not at all."""

import hashlib
import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import msgspec

BUNDLED = Path(__file__).with_name("bundled")
"""The model folder that ships with icodle."""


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
    """A path for a file or folder that takes `target`'s place only once the block has finished."""
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{target.name}-", dir=target.parent) as scratch:
        new, old = Path(scratch, target.name), Path(scratch, f"{target.name}.old")
        yield new
        try:
            if target.is_dir() and new.is_dir():
                target.rename(old)
            new.replace(target)
        finally:
            if old.exists() and not target.exists():
                old.rename(target)


def write_json(path: Path, content: object) -> None:
    """NaN, which JSON lacks, is written as null."""
    path.write_bytes(msgspec.json.format(msgspec.json.encode(content)) + b"\n")
