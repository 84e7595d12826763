"""Reading text, the cache, and writing that happens whole or not at all."""

import gzip
import hashlib
import io
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import msgspec

from icodle.errors import IcodleError

# Other encodings are left out because short files are too easily mistaken for them.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
SAMPLE_BYTES = 16 * 2**20
BUNDLED = Path(__file__).with_name("bundled")
"""The model folder that ships with icodle."""


def encoding_of(sample: bytes, place: object) -> str:
    from charset_normalizer import from_bytes

    found = from_bytes(sample, cp_isolation=ENCODINGS, threshold=1, preemptive_behaviour=False)
    fitting = [name for match in found for name in match.could_be_from_charset]
    if not fitting:
        raise IcodleError(f"{place}: this is not UTF-8, UTF-16 or Windows-1252 text.")
    best = min(fitting, key=["utf_8", "utf_16", "cp1252", "utf_16_le", "utf_16_be"].index)
    return "utf_8_sig" if best == "utf_8" else best


@contextmanager
def open_text(path: Path) -> Iterator[IO[str]]:
    """A text file, gzipped or not, with its line ends as they are."""
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rb") as raw:
            sample = raw.read(SAMPLE_BYTES)
            if len(sample) == SAMPLE_BYTES:  # End the sample on a whole character.
                sample = sample[: sample.rfind(b"\n") // 2 * 2 + 2].rstrip(bytes(range(128, 256)))
            raw.seek(0)
            yield io.TextIOWrapper(raw, encoding_of(sample, path), newline="")
    except UnicodeDecodeError:
        raise IcodleError(f"{path}: the encoding changes part-way. Save it as UTF-8.") from None
    except (EOFError, gzip.BadGzipFile):
        raise IcodleError(f"{path}: this is not a whole gzip file. Fetch it again.") from None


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
