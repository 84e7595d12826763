"""A scorer or a reader as the bytes of its files, since networks cannot be pickled."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from icodle.files import read_files, write_files


class Packed(NamedTuple):
    kind: Any
    """Its `load` reads what its `save` wrote."""
    files: dict[str, bytes]


# Their folders are gone, so they could not be saved again.
_unpacked: WeakKeyDictionary[Any, Packed] = WeakKeyDictionary()


def pack(part: Any) -> Packed:
    if part in _unpacked:
        return _unpacked[part]
    with TemporaryDirectory() as folder:
        part.save(Path(folder))
        return Packed(type(part), read_files(Path(folder)))


def unpack(packed: Packed) -> Any:
    with TemporaryDirectory() as folder:
        write_files(Path(folder), packed.files)
        part = packed.kind.load(Path(folder))
    _unpacked[part] = packed
    return part
