"""David Burns's ten forms of twisted thinking."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize


@dataclass(frozen=True)
class Form:
    key: str
    name: str
    aliases: list[str]
    definition: str
    questions: list[str]


def _letters(name: str) -> str:
    """A spelling without case, punctuation, British endings or a plural."""
    letters = re.sub(r"[\W_]", "", normalize("NFKC", name).lower().replace("&", "and"))
    letters = re.sub(r"is(?=ation|ing|ed)", "iz", letters).replace("ll", "l")
    return letters.removesuffix("s")


_ENTRIES = json.loads(Path(__file__).with_name("forms.json").read_text(encoding="utf-8"))
FORMS = {entry["key"]: Form(**entry) for entry in _ENTRIES}
_SPELLINGS = {
    _letters(spelling): form.key
    for form in FORMS.values()
    for spelling in (form.key, form.name, *form.aliases)
}


def find_form(name: str) -> str | None:
    """The key of the form that goes by this name, if any."""
    return _SPELLINGS.get(_letters(name))


def display_name(label: str) -> str:
    return FORMS[label].name if label in FORMS else label
