"""Writing to a folder that may also hold the user's files. Only icodle's own are replaced."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from icodle.errors import IcodleError
from icodle.files import (
    STAGING,
    checksums,
    clear_staging,
    fingerprint,
    is_intact,
    staging_folder,
    swap_files,
    write_json,
)
from icodle.output import unrecorded


class Record(msgspec.Struct, frozen=True):
    files: dict[str, str] = {}
    """The SHA-256 of each file, by its path in the folder."""
    subject: str | None = None
    """A fingerprint of what the files are about, if that is known."""


@dataclass(frozen=True)
class Output:
    folder: Path
    kind: str
    """Such as `model` or `trends`. Each kind has its own record, and replaces no other's files."""
    subject: str = ""
    """What the files are about, such as one client's journal."""

    @property
    def record_name(self) -> str:
        return f".icodle-{self.kind}.json"

    def earlier(self) -> Record:
        """What icodle last wrote here. A write that was killed half-way is first undone."""
        clear_staging(self.folder)
        with suppress(OSError, ValueError):
            return msgspec.json.decode((self.folder / self.record_name).read_bytes(), type=Record)
        files, subject = unrecorded.recognise(self.folder, self.kind)
        return Record(files, subject and fingerprint(subject))

    def holds_another_subject(self) -> bool:
        return self.earlier().subject not in (None, fingerprint(self.subject))

    def check(self, names: Iterable[str] = ()) -> list[str]:
        """The files that a write would replace. Raises if it would lose any of the user's.

        A command calls this before its work, with the names that it knows it will write.
        """
        place = self.folder.absolute()
        nearest = next(each for each in (place, *place.parents) if each.exists())
        if not nearest.is_dir() or not os.access(nearest, os.W_OK):
            raise IcodleError(f"{nearest}: cannot write a folder here. Give another --out.")
        own = self.earlier().files
        present = [name for name in sorted({*own, *names}) if os.path.lexists(self.folder / name)]
        for name in present:
            if name not in own or not is_intact(self.folder, name, own[name]):
                why = "it has been edited" if name in own else "this command did not write it"
                raise IcodleError(
                    f"{self.folder / name}: this would be overwritten, and {why}. "
                    "Move or delete it, or give another --out."
                )
        return present

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """An empty folder to fill. When the block ends, its files replace the earlier ones."""
        self.check()
        folder = self.folder.resolve()
        clear_staging(folder.parent)
        try:
            # A folder that exists may be a mount, or the only place that can be written.
            with staging_folder(folder if folder.exists() else folder.parent) as new:
                yield new
                files = checksums(new)
                write_json(new / self.record_name, Record(files, fingerprint(self.subject)))
                if new.is_relative_to(folder):
                    swap_files(new, [*self.check(files), self.record_name])
                else:
                    new.rename(folder)
        except OSError as error:
            if error.filename and STAGING not in f"{error.filename}{error.filename2}":
                raise  # It is about an input.
            raise IcodleError(
                f"{self.folder}: this could not be written ({error.strerror or error}), and is as "
                "it was. Free some disk space, close its files, or give another --out."
            ) from None
