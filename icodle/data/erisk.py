"""eRisk's layout: a file for each person, of XML or since 2025 of JSON, and a truth file."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from icodle.data.tables import cell_text, read_lines, read_table, writer_key
from icodle.decoding import open_text
from icodle.errors import IcodleError
from icodle.files import visible_files

POSITIVE = "positive"
MAX_BYTES = 100_000_000
_THREAD_KEY = re.compile(rb'"targetSubject"\s*:|"submission"\s*:\s*\{')
_FIRST_THREAD_BYTES = 2**20
_TRUTH_LINE = re.compile(r'"?([^\s,;"]+)"?[\s,;]+"?([01])(?:\.0)?"?')


class Writing(NamedTuple):
    place: str
    person: str
    date: str
    text: str


def person_files(source: Path) -> list[Path]:
    """Those under a folder or beside a truth file, or the one file. Other sources have none."""
    if source.is_dir() or (source.is_file() and _is_truth(source)):
        folder = source if source.is_dir() else source.parent
        return list(filter(_is_person, visible_files(folder)))
    return [source] if source.is_file() and _is_person(source) else []


def _is_person(path: Path) -> bool:
    if path.suffix.lower() != ".json":
        return path.suffix.lower() == ".xml"
    with path.open("rb") as file:
        return bool(_THREAD_KEY.search(file.read(_FIRST_THREAD_BYTES)))


def truth_files(source: Path) -> list[Path]:
    return list(filter(_is_truth, visible_files(source) if source.is_dir() else [source]))


def _is_truth(path: Path) -> bool:
    return path.suffix.lower() == ".txt" and "truth" in path.name.lower()


def read_writings(source: Path) -> Iterator[Writing]:
    """A person may be spread over several files, as in the releases that came in chunks."""
    for path in person_files(source):
        if path.stat().st_size > MAX_BYTES:
            raise IcodleError(f"{path}: over {MAX_BYTES:,} bytes, which is the limit. Split it.")
        read = _from_xml if path.suffix.lower() == ".xml" else _from_threads
        yield from (writing for writing in read(path) if writing.text)


def _from_threads(path: Path) -> Iterator[Writing]:
    """Only what the person wrote. The lab's server and its later download name fields apart."""
    for number, thread in read_table(path):
        place, person = (
            f"{path}, thread {number}",
            cell_text(thread.get("targetsubject")).strip() or path.stem,
        )
        comments = thread.get("comments") or []
        posts = (
            [thread.get("submission", thread), *comments] if isinstance(comments, list) else [None]
        )
        for post in posts:
            if not isinstance(post, dict):
                raise IcodleError(f"{place}: expected a submission and a list of its comments.")
            authors = (cell_text(post.get(key)).strip() for key in ("author", "user_id"))
            if post.get("target") or person in authors:
                title, body = (cell_text(post.get(key)).strip() for key in ("title", "body"))
                date = cell_text(post.get("date") or post.get("created_utc"))
                yield Writing(place, person, date, f"{title}\n{body}".strip())


def _from_xml(path: Path) -> Iterator[Writing]:
    individual = _parse(path)
    if not (person := individual.findtext("ID", "").strip()):
        raise IcodleError(f"{path}: expected eRisk's <INDIVIDUAL>, with an <ID> in it.")
    for number, writing in enumerate(individual.iterfind("WRITING"), 1):
        title, text, date = (_inside(writing, tag) for tag in ("TITLE", "TEXT", "DATE"))
        yield Writing(f"{path}, writing {number}", person, date, f"{title}\n{text}".strip())


def _inside(writing: ElementTree.Element, tag: str) -> str:
    return "".join(text for each in writing.iterfind(tag) for text in each.itertext()).strip()


def _parse(path: Path) -> ElementTree.Element:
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
    """Each person's labels, by `writer_key`: `positive` for a 1, and none for a 0."""
    if not (paths := truth_files(source)):
        raise IcodleError(
            f'{source}: no truth file. Name a folder with posts and a .txt file with "truth" in '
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
                if truth.setdefault(writer_key(match[1]), labels) != labels:
                    raise IcodleError(f"{path}, line {number}: this ID has both 1 and 0. Keep one.")
    return truth
