"""The bytes inside a file that may be compressed or zipped, whatever it is called."""

import bz2
import errno
import gzip
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from icodle.errors import IcodleError, suggest

ZIP = b"PK\x03\x04"
DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_DAMAGE = (EOFError, NotImplementedError, lzma.LZMAError, zipfile.BadZipFile, zlib.error)


def split_member(path: Path) -> tuple[Path, str]:
    """The file on disk, and what is named inside it: `a.zip/b.txt` gives `a.zip` and `b.txt`."""
    if path.is_dir():
        raise IcodleError(f"{path}: this is a folder. Name a vector file in it.")
    for file in (path, *path.parents):
        if file.is_file():
            return file, "/".join(path.relative_to(file).parts)
    raise IcodleError(f"{path}: there is no such file.")


def peek(stream: IO[bytes], size: int) -> bytes:
    start = stream.tell()
    sample = stream.read(size)
    stream.seek(start)
    return sample


@contextmanager
def unpacked(file: Path, member: str) -> Iterator[IO[bytes]]:
    try:
        with ExitStack() as stack:
            stream: IO[bytes] = stack.enter_context(file.open("rb"))
            if peek(stream, len(ZIP)) == ZIP:
                archive = stack.enter_context(zipfile.ZipFile(stream))
                stream = stack.enter_context(_open_member(archive, file, member))
            elif member:
                raise IcodleError(f'{file}: this is not a zip file, so it holds no "{member}".')
            for magic, decompress in DECOMPRESSORS.items():
                if peek(stream, len(magic)) == magic:
                    stream = stack.enter_context(decompress(stream))
            yield stream
    except (*_DAMAGE, OSError) as error:
        # bz2 and gzip raise OSError with no number, and zipfile seeks to where the damage points.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise
        raise IcodleError(
            f"{file}: this archive is damaged or cut short. Fetch it again."
        ) from None


def _open_member(archive: zipfile.ZipFile, file: Path, member: str) -> IO[bytes]:
    # macOS adds hidden files of its own to the archives that it makes.
    names = [n for n in archive.namelist() if not n.endswith("/") and Path(n).name[:1] != "."]
    if not names:
        raise IcodleError(f"{file}: this archive holds no files.")
    if not member and len(names) > 1:
        raise IcodleError(
            f"{file}: this holds several files: {', '.join(names)}. "
            f"Say which, as in {file / names[0]}"
        )
    if member and member not in names:
        raise IcodleError(f'{file}: there is no "{member}" in it. {suggest(member, names)}')
    try:
        return archive.open(member or names[0])
    except RuntimeError:
        raise IcodleError(
            f"{file}: this needs a password, or is compressed in an unusual way. Unzip it first."
        ) from None
