"""The sheet on which people check pseudo-labels, and the precision that it shows."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from icodle.data.documents import read_texts
from icodle.data.labels import NONE, NONE_WORDS
from icodle.data.spreadsheets import write_sheet
from icodle.data.tables import cell_text, column_key
from icodle.errors import IcodleError
from icodle.forms import FORMS, find_form, form_called

# A lone x is missing on purpose: it is a tick to some people and a cross to others.
_ANSWERS = {
    **dict.fromkeys(("yes", "y", "1", "true", "t", "ok", "correct", "right", "agree"), True),
    **dict.fromkeys(("no", "n", "0", "false", "f", "wrong", "incorrect", "disagree"), False),
    **dict.fromkeys("✓✔✅☑", True),
    **dict.fromkeys("✗✘❌", False),
    **dict.fromkeys(("", "?", "-", "n/a", "na", "unsure", "not sure", "maybe", "skip"), None),
}
_REMARK = re.compile(r"\s*(?:[,;:!(\ufe0f]|\.(?!\d*[1-9])|\s[-–—]\s).*", re.DOTALL)


@dataclass(frozen=True)
class Precision:
    right: int
    checked: int
    unchecked: int

    def interval(self) -> tuple[float, float]:
        """Wilson's, at 95%."""
        from scipy.stats import binomtest

        return tuple(binomtest(self.right, self.checked).proportion_ci(method="wilson"))


def write_audit(path: Path, rows: Iterable[tuple[str, str, str]]) -> None:
    """Rows of id, text and label."""
    header = "id", "text", "label", "correct", "notes"
    write_sheet(path, header, ((*row, "", "") for row in rows))


def score_sheet(path: Path) -> dict[str, Precision]:
    records = [record for record, _ in read_texts(path)]
    for column in ("label", "correct"):
        if not any(column in record.cells for record in records):
            raise IcodleError(f'{path}: there is no column "{column}". Keep the sheet\'s headings.')
    labels = [_class(cell_text(record.cells.get("label"))) for record in records]
    classes = {*labels, *FORMS, NONE}
    answers: dict[str, Counter[bool | None]] = defaultdict(Counter)
    for (number, cells), label in zip(records, labels, strict=True):
        written = cell_text(cells.get("correct"))
        try:
            if label:
                answers[label][_answer(written, label, classes)] += 1
        except KeyError:
            raise IcodleError(
                f'{path}, row {number}: "{written[:30]}" under "correct" is not clear. '
                "Write yes, no or the right label, or leave it blank."
            ) from None
    if not any(each[True] or each[False] for each in answers.values()):
        raise IcodleError(f'{path}: no row is checked yet. Write yes or no under "correct".')
    return {
        label: Precision(each[True], each[True] + each[False], each[None])
        for label, each in sorted(answers.items())
    }


def _class(spelling: str) -> str:
    key = column_key(spelling)
    return NONE if key in NONE_WORDS else form_called(spelling) or key


def _answer(written: str, label: str, classes: Collection[str]) -> bool | None:
    """Yes or no, with or without a remark after it, or else the label that the person chose."""
    word = _REMARK.sub("", column_key(written))
    chosen = _class(written) if _class(written) in classes else find_form(written)
    if written.strip() and word not in _ANSWERS and chosen:
        return chosen == label
    return _ANSWERS[word or written.strip()]
