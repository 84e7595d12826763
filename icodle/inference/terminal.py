"""Analyses as highlighted text. A mark is always named as well as coloured."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from functools import cache
from typing import IO, Any

from rich.console import Console
from rich.style import Style

from icodle.forms import FORMS
from icodle.inference.analysis import Analysis, Sentence
from icodle.inference.model import Model
from icodle.inference.wording import CAVEAT, SUPPORT_NOTICE, UNREADABLE, describe

_COLOURS = ("yellow", "cyan", "magenta", "green", "blue")
# Users' text must not be able to move the cursor, or to restyle the terminal.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_RESEARCH_KINDS = ("holographic", "history")
_RESEARCH_CAVEAT = "A research model's score of likeness to its training data. It is no diagnosis."
_POSTS_SHOWN = 3


def show(model: Model, analyses: Iterable[tuple[str, Analysis]], out: IO[str]) -> None:
    console = Console(file=out)
    coloured, width = console.is_terminal and not console.no_color, min(console.width, 100)
    seen: dict[str, None] = {}
    body = _weightiest_posts if model.manifest.kind == "history" else _pieces
    for position, (text, analysis) in enumerate(analyses):
        heading = [("\n" * bool(position) + f"{analysis.id}: ", "dim")]
        pieces = [*heading, *body(model, text, analysis, width)]
        out.write("".join([_paint(_CONTROLS.sub("", t), s if coloured else "") for t, s in pieces]))
        seen |= dict.fromkeys(label for each in analysis.sentences for label in each.candidates)
    legend = [f"{FORMS[key].name}: {FORMS[key].definition}" for key in seen if key in FORMS]
    research = ["", _RESEARCH_CAVEAT] if model.manifest.kind in _RESEARCH_KINDS else []
    for line in ["", *legend, CAVEAT] if model.marks_risk else research:
        out.write(_paint(textwrap.fill(line, width), "dim" if coloured else "") + "\n")


@cache
def _style(name: str) -> Style:
    return Style.parse(name)


def _paint(text: str, style: str) -> str:
    return _style(style).render(text) if style else text


def _pieces(model: Model, text: str, analysis: Analysis, width: int) -> Iterator[tuple[str, str]]:
    """Texts and their styles."""
    yield _summary(model, analysis) + "\n", "bold"
    position = analysis.sentences[0].start if analysis.sentences else 0
    for sentence in analysis.sentences:
        yield text[position : sentence.start], ""
        position = sentence.end
        if sentence.risk:
            yield sentence.text, "bold"
            yield " [see the note below]", "dim"
        # With no "none" every sentence has a label, which is worth a mark only with its words.
        elif sentence.flagged and (model.manifest.has_none or sentence.words):
            colour = _COLOURS[model.labels.index(sentence.candidates[0]) % len(_COLOURS)]
            yield sentence.text, f"underline {colour}"
            yield f" [{_tag(sentence)}]", colour
        else:
            yield sentence.text, ""
    yield "\n", ""
    if analysis.risk:
        yield f"\n{textwrap.fill(SUPPORT_NOTICE, width)}\n", "bold"


def _weightiest_posts(
    model: Model, _: str, analysis: Analysis, width: int
) -> Iterator[tuple[str, str]]:
    yield _summary(model, analysis) + "\n", "bold"
    posts: list[Any] = analysis.sentences
    for number, post in sorted(enumerate(posts, 1), key=lambda p: -p[1].weight)[:_POSTS_SHOWN]:
        yield f"  Post {number:,} of {len(posts):,}, weight {post.weight:.1%}: ", "dim"
        yield textwrap.shorten(post.text, 2 * width, placeholder=" …") + "\n", ""
    if analysis.risk:
        yield f"\n{textwrap.fill(SUPPORT_NOTICE, width)}\n", "bold"


def _tag(sentence: Sentence) -> str:
    words = ", ".join(f'"{word.text}"' for word in sentence.words or ())
    return f"{describe(sentence)}; from {words}" if words else describe(sentence)


def _summary(model: Model, analysis: Analysis) -> str:
    if not analysis.sentences:
        return "There is no text."
    if analysis.risk:
        return "Please read the note below."
    if not analysis.readable:
        return UNREADABLE
    if model.manifest.kind in _RESEARCH_KINDS and analysis.flagged:
        chance = analysis.score * max(analysis.probabilities.values())
        return f'May be like the data labelled "{analysis.candidates[0]}" ({chance:.0%})'
    if not model.manifest.has_none:
        chances = (f"{analysis.probabilities[label]:.0%}" for label in analysis.candidates)
        return f"{describe(analysis)} ({', '.join(chances)})"
    marked = sum(sentence.flagged for sentence in analysis.sentences)
    if marked > 1:
        return f"{marked} of {len(analysis.sentences)} sentences are marked."
    if analysis.flagged:
        shown = describe(analysis) if analysis.label else f"something, but {describe(analysis)}"
        return f"May show {shown} ({analysis.score:.0%})"
    return "Nothing stands out" + (" in the whole, but see the mark." if marked else ".")
