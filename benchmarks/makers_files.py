"""Other people's data files: where each comes from, and how its texts are read."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import ftfy

from icodle.data.tables import MAX_CHARACTERS
from icodle.decoding import open_text
from icodle.errors import IcodleError

THERAPIST_QA, HAPPY_DB = "Annotated_data.csv", "labeled_10k.csv"
LEMOTIF, RECORDS = "lemotif-data-cleaned-flat.csv", "CoreData.csv"
KOMATI, DREADDIT = "Suicide_Detection.csv", "dreaddit-train.csv"
CSSRS = "500_Reddit_users_posts_labels.csv"
ORIGINS = {
    THERAPIST_QA: "https://www.kaggle.com/datasets/sagarikashreevastava/"
    "cognitive-distortion-detetction-dataset",
    HAPPY_DB: "https://github.com/kj2013/claff-happydb/blob/"
    "634dc1d61d1aae6cec1d3277f58c88ca7b1be2f9/data/TRAIN/labeled_10k.csv",
    LEMOTIF: "https://github.com/xaliceli/lemotif, in assets/data/",
    RECORDS: "https://data.4tu.nl/articles/dataset/Dataset_and_Analyses_for_Extracting_Schemas_"
    "from_Thought_Records_using_Natural_Language_Processing/16685347",
    KOMATI: "https://www.kaggle.com/datasets/nikhileswarkomati/suicide-watch",
    DREADDIT: "https://www.cs.columbia.edu/~eturcan/data/dreaddit.zip",
    CSSRS: "https://zenodo.org/record/2667859",
}
KOMATI_ROWS = 9_083
"""As many as the figures in docs/depression.md had, of its 232,000."""
csv.field_size_limit(MAX_CHARACTERS)


def require(sources: Path, *names: str) -> None:
    if missing := [
        f"  {name}: {ORIGINS[name]}" for name in names if not (sources / name).is_file()
    ]:
        raise IcodleError("\n".join([f"Save these in {sources}, and run this again:", *missing]))


def table(path: Path, *columns: str) -> Iterator[list[str]]:
    """Those columns, or else all. icodle's own reader trims spaces, which would move offsets."""
    separator = ";" if path.name == RECORDS else "\t" if path.suffix == ".tsv" else ","
    with open_text(path) as file:
        rows = csv.reader(file, delimiter=separator)
        header = next(rows, []) if columns else []
        if missing := [name for name in columns if name not in header]:
            raise IcodleError(f'{path}: no column "{missing[0]}". Get it from {ORIGINS[path.name]}')
        places = [header.index(name) for name in columns]
        yield from ([row[n] for n in places] or row for row in rows if row)


def anonymous(post: str) -> str:
    """Without the links, e-mail addresses and user names that could lead to its writer."""
    post = re.sub(r"(?:https?://|www\.)[^\s)\]]+", "https://example.com/", post)
    post = re.sub(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+", "someone@example.com", post)
    return re.sub(r"\bu/[\w-]+", "u/someone", post)


def komati(sources: Path) -> list[list[str]]:
    rows = islice(table(sources / KOMATI, "text", "class"), KOMATI_ROWS)
    return [["text", "class"], *([anonymous(text), label] for text, label in rows)]


def dreaddit(sources: Path) -> list[list[str]]:
    rows = table(sources / DREADDIT, "post_id", "text", "label")
    labelled = ([post, anonymous(text), ("none", "stress")[int(n)]] for post, text, n in rows)
    return [["post", "text", "label"], *labelled]


def cssrs(sources: Path) -> list[list[object]]:
    rows: list[list[object]] = [["user", "order", "text", "label"]]
    for user, posts, label in table(sources / CSSRS, "User", "Post", "Label"):
        # A cell is a Python list of strings, but not always a well-formed one.
        texts = re.split(r"""['"], ['"]""", posts.strip("[]'\""))
        rows += ([user, order, anonymous(text), label] for order, text in enumerate(texts))
    return rows


def writing(sources: Path) -> Iterator[str]:
    """Every text of the sets of real writing, and of any file in more/, among many others."""
    columns = {THERAPIST_QA: "Patient Question", LEMOTIF: "Answer", RECORDS: "Reply"}
    for name, column in columns.items():
        yield from (text for (text,) in table(sources / name, column))
    yield from (ftfy.fix_text(anonymous(text)) for (text,) in table(sources / KOMATI, "text"))
    for path in sorted(sources.glob("more/*.[ct]sv")):
        yield from (anonymous(cell) for row in table(path) for cell in row)
