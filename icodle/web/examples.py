"""A thought from the corpus that is like the person's own, with its rational response."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from functools import cache

from icodle.data.corpus import Item, items
from icodle.text.rules import token_rules


@dataclass(frozen=True)
class Topic:
    """Something painful, which no example may be the first to bring up."""

    named: str
    """Words that leave no doubt that the person writes of it."""
    hinted: str
    """Further words, any of which may mean that a text is about it."""


_SOMEONE = (
    "(?:s?he|mum|mom|mother|dad|father|husband|wife|partner|ex|(?:boy|girl)?friend|son|daughter"
    "|brother|sister|baby|child|gran|grand(?:ma|pa|mother|father)|uncle|aunt|neighbou?r)"
)
TOPICS = {
    "abuse": Topic(
        rf"abus(?:ed me|ive|er)|the abuse|{_SOMEONE} (?:\S+ )?(?:hits?|slap(?:s|ped)|beats) me"
        r"\b(?! up for| at| with the news)",
        r"abus|violen|(?:hit|beat|slap|punch|kick|chok|shov|threaten)\w* (?:me|us|her|him)\b|bruis"
        r"|helpline|refuge\b|that marriage|hurt me\b|(?:dad|mum|he|she) (?:drank|drinks)|bull[iy]",
    ),
    "assault": Topic(
        r"assault|raped?\b|molest",
        r"attack(?:ed|er)|mugg|grop|harass|stalk|consent|touched me|spiked|groomed",
    ),
    "bereavement": Topic(
        rf"{_SOMEONE} (?:died|is dead|passed away)|{_SOMEONE}['’]s death|funeral|bereave|widow",
        r"die[sd]?\b|dying|death|grie[fv]|mourn|grave|hospice|passed away|suicid|overdos|ashes"
        rf"|a loss|(?:lost|losing) (?:my|our) {_SOMEONE}|put (?:down|to sleep)|late {_SOMEONE}",
    ),
    "pregnancy loss": Topic(r"miscarr|stillb|lost (?:the|my|our) baby|ivf\b", r"pregnan|infertil"),
}
HARM = {"abuse", "assault"}
"""These colour every sentence of an entry that names them."""

_RULES = token_rules(keep_punctuation=False)


@dataclass(frozen=True)
class _Example:
    item: Item
    words: frozenset[str]
    topics: frozenset[str]


def similar(text: str, label: str, entry: str = "") -> Item | None:
    """The example of this form that shares the most, and the rarest, words with the text."""
    examples, weights = _index()
    words = set(_RULES.tokenize([text])[0])
    named = _named(text)
    raised = named | _hinted(text) | (_named(entry) & HARM)

    def fits(example: _Example) -> bool:
        # An everyday answer ("I play a part too") is no answer to someone who is being hurt.
        on_topic = bool(example.topics) == bool(raised) and example.topics <= named
        return on_topic and example.item.labels[0] == label

    def likeness(example: _Example) -> float:
        shared = math.fsum(weights[word] for word in words & example.words)
        return shared / math.sqrt(math.fsum(weights[word] for word in example.words))

    fitting = list(filter(fits, examples))
    return max(fitting, key=likeness).item if fitting else None


def _mentions(pattern: str, text: str) -> bool:
    return bool(re.search(rf"\b(?:{pattern})", text, re.IGNORECASE))


def _named(text: str) -> frozenset[str]:
    return frozenset(name for name, topic in TOPICS.items() if _mentions(topic.named, text))


def _hinted(text: str) -> frozenset[str]:
    return frozenset(name for name, topic in TOPICS.items() if _mentions(topic.hinted, text))


def _is_clear(item: Item) -> bool:
    """One that only hints at a topic ("The fern died") suits nobody."""
    both = f"{item.text} {item.response}"
    return bool(_named(item.text)) or not (_named(both) or _hinted(both))


@cache
def _index() -> tuple[list[_Example], dict[str, float]]:
    answered = [
        item for item in items("train") if item.response and item.labels and _is_clear(item)
    ]
    tokens = _RULES.tokenize([item.text for item in answered])
    examples = [
        _Example(item, frozenset(words), _named(item.text))
        for item, words in zip(answered, tokens, strict=True)
    ]
    counts = Counter(word for example in examples for word in example.words)
    return examples, {word: math.log(len(examples) / count) ** 2 for word, count in counts.items()}
