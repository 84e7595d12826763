"""The token rules: one table that both Python and the TensorFlow graph apply.

Patterns keep to the syntax that RE2 and `re` share, and list their characters, since the two
disagree about Unicode classes. No pattern looks across a space, or between a plain mark and an
ASCII letter or digit, so the chunks between such places can be tokenised alone and remembered.
"""

import re
from dataclasses import dataclass
from functools import cached_property

LETTERS = "a-zA-Z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u1fff\uac00-\ud7a3"
WORD = f"[{LETTERS}\u3040-\u9fff]"
"""Matches somewhere in a token that is a word, and not a number, mark or emoji."""
PLAIN_MARKS = '.,!?;:"()[]*/-'

Rule = tuple[str, str]

_SPELLING: tuple[Rule, ...] = (
    # UTF-8 that was once read as Windows-1252 has three characters for each curly quote.
    ("â€™|â€˜|[‘’‛ʼ`´′]", "'"),
    ("â€œ|â€\x9d?|[“”„«»]", '"'),
    ("[\x01-\x09\x0b-\x1f\x7f-\xa0\u1680\u2000-\u200b\u2028\u2029\u202f\u205f\u3000]", " "),
    ("[\xad\u0300-\u036f\u200c-\u200f\u2060\ufe00-\ufe0f\ufeff\U0001f3fb-\U0001f3ff]", ""),
    # With accents gone, a letter reads the same whether it came composed or not.
    ("[àáâãäå]", "a"),
    ("[èéêë]", "e"),
    ("[ìíîï]", "i"),
    ("[òóôõö]", "o"),
    ("[ùúûü]", "u"),
    ("ñ", "n"),
    ("ç", "c"),
    ("ς", "σ"),
    (r"\.\.+", "…"),
    ("([!?])[!?]+", r"\1"),
)
_CONTRACTIONS: tuple[Rule, ...] = (
    (r"\bwon'?t\b", "will not"),
    (r"\b(?:can'?t|cannot)\b", "can not"),
    (r"\bshan'?t\b", "shall not"),
    (r"\bain'?t\b", "is not"),
    (r"\b(do|does|did|is|are|was|were|ha[sd]|have|[wc]ould|should|must|need)n'?t\b", r"\1 not"),
    (r"\b(i)'?m\b", r"\1 am"),
    (r"\b(you|they)re\b|'re\b", r"\1 are"),
    (r"\b(i|you|they|[wc]ould|should)ve\b|'ve\b", r"\1 have"),
    (r"'ll\b", " will"),
    (r"'d\b", " would"),
    (r"\b(?:(it|who|how|where)'|(that|what|t?here|s?he)'?)s\b", r"\1\2 is"),
)
_NOT_A_LETTER = f"[^{LETTERS}0-9 \n]"
_SPLIT_PUNCTUATION: tuple[Rule, ...] = ((f"({_NOT_A_LETTER})", r" \1 "),)
_REMOVE_PUNCTUATION: tuple[Rule, ...] = (("'", ""), (_NOT_A_LETTER, " "))


@dataclass(frozen=True)
class TokenRules:
    """Lowercase, apply each (pattern, replacement) in turn, and split on spaces."""

    lowercase: bool
    table: tuple[Rule, ...]

    @cached_property
    def _compiled(self) -> list[tuple[re.Pattern[str], str]]:
        return [(re.compile(pattern, re.ASCII), new) for pattern, new in self.table]

    def apply(self, lines: str) -> str:
        """Each line's tokens, between spaces. Many lines at once are far quicker than singly."""
        if self.lowercase:
            lines = lines.lower()
        for pattern, replacement in self._compiled:
            lines = pattern.sub(replacement, lines)
        return lines

    def tokenize(self, texts: list[str]) -> list[list[str]]:
        lines = self.apply("\n".join([t.replace("\n", " ") for t in texts]).replace("\0", " "))
        return [line.split() for line in lines.split("\n")] if texts else []


def token_rules(
    *, lowercase: bool = True, expand_contractions: bool = True, keep_punctuation: bool = True
) -> TokenRules:
    flags = "" if lowercase else "(?i)"
    contractions = tuple((flags + pattern, new) for pattern, new in _CONTRACTIONS)
    return TokenRules(
        lowercase,
        _SPELLING
        + (contractions if expand_contractions else ())
        + (_SPLIT_PUNCTUATION if keep_punctuation else _REMOVE_PUNCTUATION),
    )
