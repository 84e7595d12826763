"""David Burns's ten forms of twisted thinking."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from unicodedata import normalize


@dataclass(frozen=True)
class Form:
    key: str
    name: str
    aliases: list[str]
    definition: str
    questions: list[str]


def letters_of(name: str) -> str:
    """A spelling without case, punctuation, British endings or a plural."""
    letters = re.sub(r"[\W_]", "", normalize("NFKC", name).lower().replace("&", "and"))
    letters = re.sub(r"is(?=ation|ing|ed)", "iz", letters).replace("ll", "l")
    return letters.removesuffix("s")


_ENTRIES = json.loads(Path(__file__).with_name("forms.json").read_text(encoding="utf-8"))
FORMS = {entry["key"]: Form(**entry) for entry in _ENTRIES}
_SPELLINGS = {
    letters_of(spelling): form.key
    for form in FORMS.values()
    for spelling in (form.key, form.name, *form.aliases)
}


@lru_cache(maxsize=4096)
def find_form(name: str) -> str | None:
    """The key of the form that goes by this name, if any."""
    return _SPELLINGS.get(letters_of(name))


def form_called(name: str) -> str | None:
    """The key of the form whose own name this is. An alias may mean something narrower."""
    key = find_form(name)
    return (
        key if key and letters_of(name) in (letters_of(key), letters_of(FORMS[key].name)) else None
    )


def are_forms(labels: Collection[str]) -> bool:
    """Whether these are labels of distortions: most are names for the ten forms."""
    return 2 * sum(bool(find_form(label)) for label in labels) > len(labels)


def display_name(label: str) -> str:
    return FORMS[label].name if label in FORMS else label
