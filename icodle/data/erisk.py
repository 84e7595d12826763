"""eRisk's layout: a folder with an XML file for each person, and a truth file."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from icodle.data.tables import column_key, read_lines
from icodle.decoding import open_text
from icodle.errors import IcodleError
from icodle.files import visible_files

POSITIVE = "positive"
MOST_BYTES = 100_000_000
_TRUTH_LINE = re.compile(r'"?([^\s,;"]+)"?[\s,;]+"?([01])(?:\.0)?"?')


class Writing(NamedTuple):
    place: str
    person: str
    date: str
    text: str


def xml_files(source: Path) -> list[Path]:
    """Those under a folder or beside a truth file, or the one file. Other sources have none."""
    if source.is_dir() or (source.is_file() and _is_truth(source)):
        folder = source if source.is_dir() else source.parent
        return [path for path in visible_files(folder) if path.suffix.lower() == ".xml"]
    return [source] if source.suffix.lower() == ".xml" and source.is_file() else []


def truth_files(source: Path) -> list[Path]:
    return list(filter(_is_truth, visible_files(source) if source.is_dir() else [source]))


def _is_truth(path: Path) -> bool:
    return path.suffix.lower() == ".txt" and "truth" in path.name.lower()


def read_writings(source: Path) -> Iterator[Writing]:
    """A person may be spread over several files, as in the releases that came in chunks."""
    for path in xml_files(source):
        individual = _parse(path)
        if not (person := individual.findtext("ID", "").strip()):
            raise IcodleError(f"{path}: expected eRisk's <INDIVIDUAL>, with an <ID> in it.")
        for number, writing in enumerate(individual.iterfind("WRITING"), 1):
            title, text, date = (_inside(writing, tag) for tag in ("TITLE", "TEXT", "DATE"))
            if title or text:
                yield Writing(f"{path}, writing {number}", person, date, f"{title}\n{text}".strip())


def _inside(writing: ElementTree.Element, tag: str) -> str:
    return "".join(text for each in writing.iterfind(tag) for text in each.itertext()).strip()


def _parse(path: Path) -> ElementTree.Element:
    if path.stat().st_size > MOST_BYTES:
        raise IcodleError(f"{path}: over {MOST_BYTES:,} bytes, which is the limit. Split it up.")
    with open_text(path) as file:
        text = file.read().lstrip()
    if "<!ENTITY" in text:
        raise IcodleError(f"{path}: XML that defines entities is not read. Remove its DOCTYPE.")
    try:
        return ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        raise IcodleError(
            f"{path}: not valid XML ({error}). In text, write & as &amp; and < as &lt;."
        ) from None


def read_truth(source: Path) -> dict[str, tuple[str, ...]]:
    """Each person's labels, by `column_key`: `positive` for a 1, and none for a 0."""
    if not (paths := truth_files(source)):
        raise IcodleError(
            f'{source}: no truth file. Name a folder with the XML and a .txt file with "truth" in '
            "its name, such as risk_golden_truth.txt."
        )
    truth: dict[str, tuple[str, ...]] = {}
    for path in paths:
        with open_text(path) as file:
            for number, line in enumerate(map(str.strip, read_lines(path, file)), 1):
                is_header = number == 1 and not any(map(str.isdigit, line))
                if not line or is_header:
                    continue
                if not (match := _TRUTH_LINE.fullmatch(line)):
                    raise IcodleError(f"{path}, line {number}: expected an ID, and then 1 or 0.")
                labels = (POSITIVE,) * int(match[2])
                if truth.setdefault(column_key(match[1]), labels) != labels:
                    raise IcodleError(f"{path}, line {number}: this ID has both 1 and 0. Keep one.")
    return truth
