"""PatternReframe (Maddela and others, ACL 2023), in its original format."""

from collections.abc import Iterator
from pathlib import Path

from icodle.data.rows import Row
from icodle.data.tables import read_table
from icodle.errors import IcodleError
from icodle.files import fingerprint


def read(path: Path) -> Iterator[Row]:
    """Each thought with its raters' votes, and each of its reframes as an undistorted row."""
    for number, cells in read_table(path):
        name, group = f"{path.name}:{number}", fingerprint(cells.get("persona"))
        try:
            votes = {form: int(n) for form, n in cells["marked patterns"].items() if int(n)}
            yield Row(name, cells["thought"], (cells["pattern"],), votes, group, number=number)
            for position, each in enumerate(cells["reframes"], 1):
                yield Row(f"{name}:{position}", each["reframe"], (), group=group, number=number)
        except (KeyError, ValueError, TypeError, AttributeError) as error:
            raise IcodleError(
                f"{path}, line {number}: not a PatternReframe row ({error!r})."
            ) from None
