"""From the bytes of a user's file to its text."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import IO, Any

from icodle.errors import IcodleError
from icodle.file_types import check_content, check_type

SAMPLE_BYTES = 16 * 2**20
MAX_PIPED_BYTES = 500_000_000
# With Windows-1250, or the code pages of DOS and ISO, short files in Windows-1252 are misread.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "mac-roman"),
    *("cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("koi8-r", "cp932", "euc-jp", "cp949", "gb18030", "big5"),
)


def as_text(raw: IO[bytes], place: object) -> IO[str]:
    """The stream from its start, with its line ends as they are."""
    import chardet

    sample = raw.read(SAMPLE_BYTES + 1)
    raw.seek(0)
    check_content(place, sample)
    found = chardet.detect(sample, max_bytes=SAMPLE_BYTES, include_encodings=_ENCODINGS)["encoding"]
    if not found:
        raise IcodleError(
            f"{place}: this is not plain text. Save it as UTF-8 text or CSV, or if it is a "
            "workbook, end its name with .xlsx."
        )
    # Only the sample is known to be ASCII.
    return io.TextIOWrapper(raw, "utf-8" if found == "ascii" else found, newline="")


@contextmanager
def open_text(path: Path) -> Iterator[IO[str]]:
    """A text file or a pipe, gzipped or not."""
    check_type(path)
    try:
        with _open_bytes(path) as raw:
            unpacked: Any = gzip.open(raw) if path.suffix.lower() == ".gz" else raw  # noqa: SIM115
            yield as_text(unpacked, path)
    except UnicodeDecodeError:
        raise IcodleError(f"{path}: the encoding changes part-way. Save it as UTF-8.") from None
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise IcodleError(f"{path}: this is not a whole gzip file. Fetch it again.") from None


def read_whole(path: Path, limit: int, fix: str) -> str:
    """For a format that is parsed in memory."""
    with open_text(path) as file:
        if len(text := file.read(limit + 1)) > limit:
            raise IcodleError(f"{path}: over {limit:,} characters, which is the limit. {fix}")
    return text


def is_pipe(path: Path) -> bool:
    return path.is_fifo() or path.is_char_device()


def _open_bytes(path: Path) -> IO[bytes]:
    return io.BytesIO(_piped(path, path.stat().st_ino)) if is_pipe(path) else path.open("rb")


@lru_cache(maxsize=1)
def _piped(path: Path, inode: int) -> bytes:
    """Readers go over a file more than once. A copy on disk would store private text."""
    with path.open("rb") as pipe:
        content = pipe.read(MAX_PIPED_BYTES + 1)
    if len(content) > MAX_PIPED_BYTES:
        raise IcodleError(
            f"{path}: over {MAX_PIPED_BYTES:,} bytes, which is the limit for a pipe. Give a file."
        )
    return content
