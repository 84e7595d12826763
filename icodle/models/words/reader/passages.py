"""Running text for the reader to learn from, made by joining sentences as people type them."""

import random
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from icodle.training.augmentation import unpunctuated

END, NO_END, UNKNOWN = 1, 0, -1
HARD_ENDS, PLAIN_RISK = "sentence_ends.txt", "plain_risk.txt"
"""Stops that end nothing, and ends that look like abbreviations; plain words of risk."""
_STYLES = {
    "typed": 40,
    "dictated": 28,
    "lower": 10,
    "lines": 8,
    "list": 7,
    "wrapped": 6,
    "glued": 3,
}
_JOINTS = ("and", "and", "but", "so", "because", "then", "and honestly", "anyway", "like", "um")
_FLOURISHES = ("😢", "😭", "🙂", "💔", "😀", "❤️", ":(", ":)", ":/", "!!", "??", "...", "…", "lol.")
_BULLETS = (
    "- ",
    "* ",
    "• ",
    "{n}. ",
    "{n}) ",
    "• {n}. ",
    "{n}.) ",
    "{a}. ",
    "{a}) ",
    "[ ] ",
    "> ",
    "# ",
)
_HEADINGS = ("Today:", "# Monday", "## Notes", "Dear diary,", "3 May", "Friday", "to do", "Hi all,")
_WRAPPERS = ('"{}"', "“{}”", "({})", "**{}**", "*{}*", "_{}_", "'{}'", "Me: {}", "Sam: {}", "😀 {}")
_FINISHED = re.compile(r"[.!?…][\"'”’)]*$")
_MAY_END = re.compile(r"[.!?…][\"'”’)]*\s*(?=[A-Z])|(?<!\.)[.!?]\s*(?=[a-z])")
"""A source's sentence may really be two, so nothing is learnt at such a place in it."""
_RUN_ON = 28
_CHOICE = re.compile(r"\{([^{}]*)\}")


@dataclass
class Piece:
    text: str
    """With the space that follows it."""
    end: int
    """Whether a sentence ends with it."""
    row: int | None = None
    """The example whose risk it shares with the neighbours of that row."""
    whole: bool = True
    """Whether it is known that no sentence ends inside it."""


@dataclass
class Passage:
    rng: random.Random
    style: str
    bullet: str
    pieces: list[Piece] = field(default_factory=list)
    sentences: int = 0
    inline: bool = False
    """Whether a list's items share a line."""

    def add(self, parts: list[str], row: int | None, whole: bool) -> None:
        """A sentence, in parts between which another may end."""
        rng, style = self.rng, self.style
        self.sentences += 1
        if style in ("dictated", "lower"):
            recase = unpunctuated if style == "dictated" else str.lower
            parts = [recase(part) + " " * (style == "dictated") for part in parts]
        else:
            parts[0] = parts[0][0].upper() + parts[0][1:] if rng.random() < 0.7 else parts[0]
        *parts, last = parts
        last, end = self._ending(last.rstrip())
        parts.append(last)
        if style != "dictated" and rng.random() < 0.04:
            before, after = rng.choice(_WRAPPERS).split("{}")
            parts[0] = before + parts[0]
            parts[-1] += after
        if style == "list":
            number, letter = self.sentences, chr(ord("a") + self.sentences - 1)
            parts[0] = self.bullet.format(n=number, a=letter) + parts[0]
        parts[-1] += self._space(parts[-1])
        self.pieces += [Piece(part, UNKNOWN, row, whole) for part in parts]
        self.pieces[-1].end = end

    def interrupt(self, host: list[str], words: list[str], row: int) -> None:
        """A sentence's words, with no stop, between two words of a harmless one."""
        cut = self.rng.randint(0, len(host))
        text = " ".join([*host[:cut], " ".join(words).rstrip(".!"), *host[cut:]])
        text = unpunctuated(text) if self.style == "dictated" else text
        self.pieces.append(Piece(text + " ", UNKNOWN, row, whole=False))

    def _ending(self, text: str) -> tuple[str, int]:
        rng, style = self.rng, self.style
        if style == "dictated":
            return (f"{text} {rng.choice(_JOINTS)}", UNKNOWN) if rng.random() < 0.1 else (text, END)
        if style in ("lines", "list") and rng.random() < 0.7:
            return text.rstrip(".") or text, END
        if rng.random() < 0.04:
            return f"{text.rstrip('.')}{rng.choice(['', ' '])}{rng.choice(_FLOURISHES)}", END
        if rng.random() < 0.03 and style != "list":
            return f"{text.rstrip('.')}, {rng.choice(_JOINTS)}", UNKNOWN
        return text if _FINISHED.search(text) else text + ".", END

    def _space(self, text: str) -> str:
        if self.style in ("lines", "list"):
            return " " if self.inline and self.style == "list" else "\n"
        if self.style == "glued" and text.endswith((".", "!", "?")) and self.rng.random() < 0.6:
            return ""
        return self.rng.choices([" ", "\n", "\n\n"], [96, 2, 2])[0]

    def finished(self) -> list[Piece]:
        if self.style == "wrapped":
            self._wrap(self.rng.randint(30, 90))
        return self.pieces

    def _wrap(self, width: int) -> None:
        column = 0
        for piece in self.pieces:
            lines = textwrap.wrap(
                piece.text, width, initial_indent=" " * column, break_long_words=False
            )
            body, space = "\n".join(lines).lstrip(), piece.text[len(piece.text.rstrip()) :]
            column = (len(lines[-1]) + 1) if lines else column
            piece.text = body + ("\n" if space == " " and column > width - 4 else space)
            column *= not piece.text.endswith("\n")


def from_templates(name: str, rng: random.Random, count: int) -> Iterator[str]:
    """Sentences drawn from a file of this folder, with one choice made in each `{a|b}`."""
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    for line in rng.choices(lines, k=count):
        yield _CHOICE.sub(lambda choice: rng.choice(choice[1].split("|")), line)


def passages(
    texts: Sequence[str], natural: int, harmless: Sequence[bool], rows: list[int], seed: int
) -> Iterator[list[Piece]]:
    """These rows in passages of one style each. The first `natural` texts are real sentences.

    Some break into the middle of a harmless one, so that words of risk are met beside any others.
    """
    rng = random.Random(seed)
    waiting: list[int | str] = [*rows, *from_templates(HARD_ENDS, rng, len(rows) // 5)]
    rng.shuffle(waiting)
    hosts = [row for row in rows if harmless[row]]
    while waiting:
        style = rng.choices(list(_STYLES), list(_STYLES.values()))[0]
        passage = Passage(rng, style, rng.choice(_BULLETS), inline=rng.random() < 0.3)
        if style in ("lines", "list", "typed") and rng.random() < 0.15:
            passage.pieces.append(Piece(rng.choice(_HEADINGS) + "\n", END))
        for _ in range(min(len(waiting), rng.choice([1, 1, 2, 3, 6, 10, 16]))):
            if isinstance(row := waiting.pop(), str):
                passage.add([row], None, whole=True)
            elif words := texts[row].split():
                if hosts and rng.random() < (0.35 if len(words) < 10 else 0.05):
                    passage.interrupt(texts[rng.choice(hosts)].split(), words, row)
                    continue
                text = " ".join(words)
                cuts = [0, *(found.end() for found in _MAY_END.finditer(text)), len(text)]
                whole = row < natural and (len(words) <= _RUN_ON or "," in text)
                passage.add([text[a:b] for a, b in pairwise(cuts)], row, whole)
        if passage.pieces and style != "dictated" and rng.random() < 0.2:
            passage.pieces[-1].text = passage.pieces[-1].text.rstrip(". \n") or "."
        yield passage.finished()
