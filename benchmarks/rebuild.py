"""Rebuild the data that icodle's figures were measured on, from its makers' files.

    python benchmarks/rebuild.py benchmark writing

It reads those files in data/sources/, and says where to get any that is missing. rows/ has the ids,
offsets and labels that are ours, and a hash of each row's text, so a row is rebuilt exactly or not
at all.
"""

import argparse
import csv
import gzip
import hashlib
import json
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import makers_files as makers
from score import read

from icodle.data import patternreframe
from icodle.errors import IcodleError
from icodle.forms import find_form
from icodle.output.folder import Output

HERE = Path(__file__).parent
NEEDS = {
    "benchmark": (makers.THERAPIST_QA, makers.HAPPY_DB),
    "writing": (makers.THERAPIST_QA, makers.LEMOTIF, makers.RECORDS, makers.KOMATI),
    "komati": (makers.KOMATI,),
    "dreaddit": (makers.DREADDIT,),
    "cssrs": (makers.CSSRS,),
}
SCREENING = {"komati": "komati.xlsx", "dreaddit": "dreaddit.csv", "cssrs": "cssrs_users.csv"}
MAX_PIECES = 5
_PIECE = re.compile(r"""[^.!?…\n]*(?:[.!?…]+["'”’)\]]*|\n|$)""")


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def row_digest(row: dict) -> str:
    """A benchmark row's labels are its makers', so they are checked too."""
    return digest(json.dumps(row, sort_keys=True))


def listed(name: str) -> list[dict]:
    with gzip.open(HERE / "rows" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def thoughts(path: Path) -> Iterator[dict]:
    for number, row in enumerate(read(path)):
        name, votes = f"{path.stem}-{number}", {}
        for pattern, count in row["marked_patterns"].items():
            form = find_form(pattern) or "none"
            votes[form] = max(votes.get(form, 0), int(count))
        del votes["emotional_reasoning"]  # No thought was written to show it.
        group = {"group": f"persona-{digest(row['persona'])[:8]}"}
        labels = {"labels": [find_form(row["pattern"])], "votes": votes}
        yield {"id": f"thought-{name}", "kind": "thought", "text": row["thought"]} | labels | group
        for position, each in enumerate(row["reframes"]):
            reframe = {"id": f"reframe-{name}-{position}", "kind": "reframe"}
            yield reframe | {"text": each["reframe"], "labels": []} | group


def posts(path: Path) -> Iterator[dict]:
    labelled = "Dominant Distortion", "Secondary Distortion (Optional)"
    rows = makers.table(path, "Id_Number", "Patient Question", "Distorted part", *labelled)
    for number, text, part, *names in rows:
        labels = list(dict.fromkeys(filter(None, map(find_form, names))))
        name, part = f"post-{number}", part.strip()
        post = {"id": name, "kind": "post", "text": text, "labels": labels, "group": name}
        start = text.find(part) if part else -1
        yield post | ({"span": [start, start + len(part)]} if start >= 0 else {})
        yield post | {"id": f"span-{number}", "kind": "span", "text": part}


def moments(path: Path) -> Iterator[dict]:
    for number, text in makers.table(path, "hmid", "moment"):
        name = f"everyday-{number}"
        yield {"id": name, "kind": "everyday", "text": text.strip(), "labels": [], "group": name}


def benchmark(sources: Path, wanted: list[dict]) -> list[dict | None]:
    folder = sources if (sources / "train.txt").is_file() else patternreframe.fetch()
    made = [row for name in patternreframe.FILES.values() for row in thoughts(folder / name)]
    made += [*posts(sources / makers.THERAPIST_QA), *moments(sources / makers.HAPPY_DB)]
    by_hash = {row_digest(row): row for row in made}
    return [by_hash.get(row["hash"]) for row in wanted]


def stretches(text: str) -> Iterator[str]:
    """The text, and whatever a sentence splitter may have cut from it."""
    yield from (text, text.strip())
    pieces = _PIECE.findall(text)
    for start in range(len(pieces)):
        for end in range(start + 1, min(start + MAX_PIECES, len(pieces)) + 1):
            yield "".join(pieces[start:end]).strip()


def writing(sources: Path, wanted: list[dict]) -> list[dict | None]:
    hashes = {row["hash"] for row in wanted}
    candidates = (each for text in makers.writing(sources) for each in stretches(text))
    texts = {key: each for each in candidates if (key := digest(each)) in hashes}
    return [
        {key: value for key, value in row.items() if key not in ("part", "hash")} | {"text": text}
        if (text := texts.get(row["hash"]))
        else None
        for row in wanted
    ]


def write_parts(folder: Path, wanted: list[dict], rows: list[dict | None]) -> None:
    pairs = list(zip(wanted, rows, strict=True))
    with Output(folder, "rebuild").writing() as new:
        for part in dict.fromkeys(row["part"] for row in wanted):
            own = [(listing, row) for listing, row in pairs if listing["part"] == part]
            lines = [json.dumps(row) + "\n" for _, row in own if row]
            (new / f"{part}.jsonl").write_text("".join(lines), encoding="utf-8")
            print(f"{folder / part}.jsonl: {len(lines):,} of {len(own):,} rows")
            lost = (each.get("source") or each["id"].split("-")[0] for each, row in own if not row)
            if counts := ", ".join(f"{name} {n:,}" for name, n in Counter(lost).items()):
                print(f"  Left out as missing or changed, so figures will differ: {counts}")


def write_table(path: Path, rows: Iterable[list]) -> None:
    with Output(path.parent, f"rebuild-{path.name}").writing() as new:
        if path.suffix == ".xlsx":
            from xlsxwriter import Workbook

            with Workbook(
                new / path.name, {"strings_to_formulas": False, "strings_to_urls": False}
            ) as book:
                sheet = book.add_worksheet()
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
        else:
            with (new / path.name).open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows(rows)
    print(path)


def rebuild(names: list[str], data: Path) -> None:
    sources = data / "sources"
    makers.require(sources, *dict.fromkeys(file for name in names for file in NEEDS[name]))
    for name in names:
        if name in SCREENING:
            write_table(data / "screening" / SCREENING[name], getattr(makers, name)(sources))
        else:
            wanted, build = listed(name), benchmark if name == "benchmark" else writing
            write_parts(data / name, wanted, build(sources, wanted))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sets", nargs="+", choices=NEEDS)
    parser.add_argument("--data", type=Path, default=HERE.parent / "data")
    options = parser.parse_args()
    try:
        rebuild(options.sets, options.data)
    except IcodleError as error:
        sys.exit(str(error))
