"""PatternReframe (Maddela and others, ACL 2023), in its original format."""

import tarfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from icodle.data.rows import Row
from icodle.data.tables import read_table
from icodle.errors import IcodleError
from icodle.files import cache_folder, fingerprint, staged

URL = "https://dl.fbaipublicfiles.com/parlai/reframe_thoughts/reframe_thoughts_v0.1.tar.gz"
SHA256 = "bfbfc61c26341dd64b59945c3d290caba67fa2db435fb01ac309cef295222c99"
FILES = {"train": "train.txt", "dev": "valid.txt", "test": "test.txt"}
RATERS = 5


def fetch() -> Path:
    """The folder in the cache that holds the official files, which are downloaded once."""
    from icodle.download import download

    folder = cache_folder("data") / "patternreframe"
    if not all((folder / name).is_file() for name in FILES.values()):
        with tarfile.open(download(URL, SHA256)) as archive, staged(folder) as new:
            new.mkdir()
            for name in FILES.values():
                member = archive.extractfile(f"reframe_thoughts_dataset/{name}")
                assert member, "The checksum fixes what the archive holds."
                (new / name).write_bytes(member.read())
    return folder


def rows() -> Iterator[Row]:
    """The whole data set, in its official parts."""
    folder = fetch()
    for part, name in FILES.items():
        yield from (replace(row, part=part, source="patternreframe") for row in read(folder / name))


def read(path: Path) -> Iterator[Row]:
    """Each thought with its raters' votes, and each of its reframes as an undistorted row."""
    for number, cells in read_table(path):
        name, group = f"{path.name}:{number}", fingerprint(cells.get("persona"))
        try:
            votes = {form: float(n) for form, n in cells["marked patterns"].items() if int(n)}
            yield Row(
                name,
                cells["thought"].strip(),
                (cells["pattern"].strip(),),
                votes,
                group,
                number=number,
                raters=RATERS,
            )
            for position, each in enumerate(cells["reframes"], 1):
                yield Row(
                    f"{name}:{position}", each["reframe"].strip(), (), group=group, number=number
                )
        except (KeyError, ValueError, TypeError, AttributeError) as error:
            raise IcodleError(
                f"{path}, line {number}: not a PatternReframe row ({error!r})."
            ) from None
