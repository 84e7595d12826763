"""The `model:` section of the holographic model of posts."""

import re
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BeforeValidator, Field, NonNegativeInt, ValidationInfo

from icodle.decoding import open_text
from icodle.models.linear.settings import LogisticSettings, Positives

MAX_WORDS = 10_000
_MAX_CHARACTERS = 100 * MAX_WORDS
_OUR_LISTS = Path(__file__).with_name("word_lists")


def read_words(path: Path) -> tuple[str, ...]:
    """The entries of a text file, between line ends, commas, semicolons or tabs."""
    if path.is_file():
        with open_text(path) as file:
            text = file.read(_MAX_CHARACTERS)
        if len(text) < _MAX_CHARACTERS:
            return tuple(filter(None, map(str.strip, re.split(r"[\r\n,;\t]", text))))
    raise ValueError(f"expected a list of up to {MAX_WORDS:,} words, or a text file of them")


def _from_file(words: Any, info: ValidationInfo) -> Any:
    """The words become the setting, so that the saved experiment does not need the file."""
    if not isinstance(words, str):
        return words
    return read_words(Path((info.context or {}).get("folder", ""), Path(words).expanduser()))


Words = Annotated[
    tuple[str, ...],
    Field(min_length=1, max_length=MAX_WORDS),
    BeforeValidator(_from_file, json_schema_input_type=str | list[str]),
]


class HolographicSettings(LogisticSettings):
    """Logistic regression on a frozen encoder's vector for a post, and on four word features."""

    type: Literal["holographic"] = "holographic"  # type: ignore[assignment]
    features: Literal["pooled"] = "pooled"
    lexical: Literal["bound", "plain", "none"] = "bound"
    """The four features as one holographic vector, as four numbers, or left out."""
    dimensions: Annotated[int, Field(ge=4, le=4096)] = 256
    """Of the holographic vector."""
    distortions: bool = False
    """Add the bundled model's scores for the post."""
    min_words: NonNegativeInt = 10
    """Posts with fewer words once cleaned are left out of training. All are tested on."""
    first_person: Words | None = None
    """Words, or a file of them, in place of ours. A final * stands for any ending."""
    absolutist: Words | None = None
    negative_emotion: Words | None = None
    c: Positives = (0.001, 0.003, 0.01, 0.03, 0.1)

    defaults: ClassVar[dict[str, Any]] = {
        "embedding.source": "hf:intfloat/e5-small-v2",
        "data.unit": "document",
    }

    @property
    def uses_bundled_model(self) -> bool:
        return self.distortions

    def word_lists(self) -> dict[str, tuple[str, ...]]:
        return {
            name: getattr(self, name) or read_words(_OUR_LISTS / f"{name}.txt")
            for name in ("first_person", "absolutist", "negative_emotion")
        }
