"""Reading text, the cache, and writing that happens whole or not at all."""

import gzip
import hashlib
import io
import os
import tempfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import msgspec

from icodle.errors import IcodleError

SAMPLE_BYTES = 16 * 2**20
_DOCUMENT_SIGNATURES = (b"PK\x03\x04", b"%PDF-", b"{\\rtf", b"\xd0\xcf\x11\xe0")
BUNDLED = Path(__file__).with_name("bundled")
"""The model folder that ships with icodle."""


def encoding_of(sample: bytes, place: object) -> str:
    from charset_normalizer import from_bytes

    # Almost any bytes are valid UTF-16, and the library's own limit on odd characters turns away
    # valid UTF-8. So there is no limit, and UTF-16 needs its byte-order mark or its many zeros.
    # Other encodings are left out because short files are too easily mistaken for them.
    allowed = ["utf_8", "utf_16", "cp1252"]
    if 4 * sample.count(0) > len(sample):
        big_endian = sample[::2].count(0) > sample[1::2].count(0)
        allowed = ["utf_32", "utf_16", "utf_16_be" if big_endian else "utf_16_le"]
    found = from_bytes(sample, cp_isolation=allowed, threshold=1e9, preemptive_behaviour=False)
    fitting = [name for match in found for name in match.could_be_from_charset]
    if not fitting or sample.startswith(_DOCUMENT_SIGNATURES):
        raise IcodleError(
            f"{place}: this is not UTF-8, UTF-16 or Windows-1252 text. Save it as UTF-8 text or "
            "CSV, or if it is a workbook, end its name with .xlsx."
        )
    best = min(fitting, key=allowed.index)
    return "utf_8_sig" if best == "utf_8" else best


@contextmanager
def open_text(path: Path) -> Iterator[IO[str]]:
    """A text file, gzipped or not, with its line ends as they are."""
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rb") as raw:
            sample = raw.read(SAMPLE_BYTES)
            if len(sample) == SAMPLE_BYTES:  # End on a space, which is a whole character.
                sample = sample[: sample.rfind(b" ") + 1] or sample
                sample += b"\0" * (len(sample) % 2)
            raw.seek(0)
            yield io.TextIOWrapper(raw, encoding_of(sample, path), newline="")
    except UnicodeDecodeError:
        raise IcodleError(f"{path}: the encoding changes part-way. Save it as UTF-8.") from None
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise IcodleError(f"{path}: this is not a whole gzip file. Fetch it again.") from None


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
