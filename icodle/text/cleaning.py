"""A text as a reader sees it: in plain letters, and with no tags or chat prefixes.

As with the token rules, the patterns keep to the syntax that RE2 and `re` share.
"""

import re
import unicodedata
from functools import cache
from typing import Any, NamedTuple

import numpy as np

PARAGRAPH = "\f"

_UNSEEN = "[\u200e\ufeff]"
_DATE = r"\d{1,4}[./-]\d{1,2}[./-]\d{1,4}"
_TIME = r"\d{1,2}[:.]\d\d(?:[:.]\d\d)?(?: ?[aApP]\.? ?[mM]\.?)?"
_STAMP = rf"(?:{_DATE},? {_TIME}|{_TIME},? {_DATE})"
# Only what looks like a name, lest the words of a diary's "21:15 - so tired of it: ..." be lost.
_NAME = r"(?:[^a-z\s:\x00][^\s:\x00]*(?: [^a-z\s:\x00][^\s:\x00]*){0,3}|[^\s:\x00]+)"
# Only what is plainly a tag: "<3" and "a<b and c>d" are the writer's words.
_ATTRIBUTES = r"(?: [a-zA-Z-]+=[^<>\x00]{0,500}| ?/)?>"
_BLOCKS = "p|div|li|ul|ol|h[1-6]|blockquote|section|article|table|tr|td|th|hr|pre|title|body|html"
_INLINE = "a|b|i|u|s|em|strong|span|font|mark|small|big|sub|sup|code|del|ins|strike|img|q"

REPLACEMENTS = (
    (r"\r\n?", "\n"),
    (rf"</?(?i:{_BLOCKS}){_ATTRIBUTES}", PARAGRAPH),
    (rf"<(?i:br){_ATTRIBUTES}", "\n"),
    (rf"</?(?i:{_INLINE}){_ATTRIBUTES}", ""),
    (rf"\n{_UNSEEN}?(?:\[(?:{_STAMP}|{_TIME})\]|{_STAMP}(?: [-–])?) (?:{_NAME}: )?", PARAGRAPH),
    (r"&(?:#39|#x27|#8217|apos|rsquo);", "'"),
    (r"&(?:#34|quot|ldquo|rdquo);", '"'),
    (r"&(?:nbsp|#x200B);", " "),
    (r"&amp;", "&"),
)
"""Each pattern's matches become one character, or none."""

_ASCII_FOLDS = dict.fromkeys([*range(1, 10), *range(14, 32), 127], " ") | {11: "\n"}
_SPACES = "\xa0\u1680\u2000-\u200a\u202f\u205f\u3000"
_STYLED = "\u0262-\u02e3\u1d00-\u1dbb\u2071\u207f\u2102-\u2149\u24b6-\u24e9\ua730-\ua7af"
_STYLED += "\uff01-\uff5e\U0001d400-\U0001d7ff\U0001f130-\U0001f189"
_FOLDABLE = f"[\x85\u2028\u2029{_SPACES}{_STYLED}]"
_FOLDED = re.compile(f"{_FOLDABLE}{_FOLDABLE}*")  # With a plain +, the search takes twice as long.
_ASCII_TABLE = "".join(_ASCII_FOLDS.get(code, chr(code)) for code in range(256)).encode("latin-1")
_COMPILED = [(re.compile(pattern, re.ASCII), new) for pattern, new in REPLACEMENTS]
_NAMED_LETTER = re.compile(r"(?:LETTER SMALL CAPITAL|NEGATIVE .* LETTER) ([A-Z])$")


@cache
def _fold(character: str) -> str:
    if character.isspace():
        return {"\x85": "\n", "\u2028": "\n", "\u2029": PARAGRAPH}.get(character, " ")
    if named := _NAMED_LETTER.search(unicodedata.name(character, "")):
        return named[1].lower()
    plain = unicodedata.normalize("NFKC", character)
    return plain if len(plain) == 1 and plain.isascii() else character


def fold(text: str) -> str:
    """With plain letters for styled ones, and plain white space. The length stays the same."""
    text = (
        text.encode(errors="surrogatepass").translate(_ASCII_TABLE).decode(errors="surrogatepass")
    )
    return text if text.isascii() else _FOLDED.sub(lambda run: "".join(map(_fold, run[0])), text)


def folded_codes() -> np.ndarray:
    """The code point that `fold` gives for each, up to the last that it changes."""
    every = fold("".join(map(chr, range(ord(_STYLED[-1]) + 1))))
    return np.frombuffer(every.encode("utf-32-le", "surrogatepass"), np.int32)


class Edits(NamedTuple):
    """What one of the replacements did to a text, in code points."""

    starts: Any
    ends: Any
    """Of its matches."""
    new_size: int


def clean(text: str) -> tuple[str, list[Edits]]:
    """The clean text, and the edits that made it."""
    text, edits = fold(text), []
    for pattern, new in _COMPILED:
        if spans := [match.span() for match in pattern.finditer(text)]:
            starts, ends = np.array(spans).T
            edits.append(Edits(starts, ends, len(new)))
            text = pattern.sub(new, text)
    return text, edits


def before_edits(xp: Any, edits: list[Edits], starts: Any, ends: Any) -> tuple[Any, Any]:
    """Where spans of the clean text lay in the original. A tag at either edge is left out."""
    for each in reversed(edits):
        removed = xp.cumsum(each.ends - each.starts - each.new_size)
        new_ends, shifts = each.ends - removed, xp.concatenate([np.zeros(1, np.int64), removed])
        starts = starts + xp.take(shifts, xp.searchsorted(new_ends, starts + 1))
        ends = ends + xp.take(shifts, xp.searchsorted(new_ends - each.new_size, ends))
    return starts, ends
