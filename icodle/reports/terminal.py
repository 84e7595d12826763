"""Marked text for a terminal."""

import re
import textwrap
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import IO, Any

from rich.console import Console
from rich.style import Style

from icodle.forms import FORMS
from icodle.judgements import TextVerdict
from icodle.reports.marks import labels_shown, marks_of, splice
from icodle.reports.wording import CAVEAT, RESEARCH_CAVEAT, SUPPORT_NOTICE, headline

_COLOURS = ("yellow", "cyan", "magenta", "green", "blue")
# Users' text must not be able to move the cursor, or to restyle the terminal.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_POSTS_SHOWN = 3
_Paint = Callable[..., str]


def show(
    analyses: Iterable[tuple[str, TextVerdict]],
    out: IO[str],
    *,
    has_none: bool,
    marks_risk: bool,
    research: bool,
    by_post: bool,
) -> None:
    console = Console(file=out)
    paint = partial(_paint, console.is_terminal and not console.no_color)
    width = min(console.width, 100)
    notice = paint(f"\n{textwrap.fill(SUPPORT_NOTICE, width)}\n", "bold")
    seen: dict[str, None] = {}
    for position, (text, analysis) in enumerate(analyses):
        out.write(paint("\n" * bool(position) + f"{analysis.id}: ", "dim"))
        out.write(paint(headline(analysis, has_none, research) + "\n", "bold"))
        if by_post:
            out.writelines(_top_posts(analysis, width, paint))
        else:
            out.write(_marked(text, analysis, has_none, paint) + "\n")
        if analysis.risk:
            out.write(notice)
        seen |= dict.fromkeys(labels_shown(analysis))
    legend = [f"{FORMS[key].name}: {FORMS[key].definition}" for key in seen if key in FORMS]
    for line in ["", *legend, CAVEAT] if marks_risk else ["", RESEARCH_CAVEAT] * research:
        out.write(paint(textwrap.fill(line, width), "dim") + "\n")


def _paint(coloured: bool, text: str, style: str = "") -> str:
    text = _CONTROLS.sub("", text)
    return Style.parse(style).render(text) if coloured and style else text


def _marked(text: str, analysis: TextVerdict, has_none: bool, paint: _Paint) -> str:
    if not analysis.sentences:
        return ""
    spans = [(0, analysis.sentences[0].start, "")]
    for mark in marks_of(analysis):
        sentence = mark.sentence
        if mark.kind == "risk":
            shown = paint(sentence.text, "bold") + paint(" [see the note below]", "dim")
        # With no "none" every sentence has a label, which is worth a mark only with its words.
        elif mark.labels and (has_none or sentence.words):
            colour = _COLOURS[list(sentence.probabilities).index(mark.labels[0]) % len(_COLOURS)]
            words = ", ".join(f'"{word.text}"' for word in sentence.words or ())
            tag = f" [{mark.name}; from {words}]" if words else f" [{mark.name}]"
            shown = paint(sentence.text, f"underline {colour}") + paint(tag, colour)
        else:
            continue
        spans.append((sentence.start, sentence.end, shown))
    return splice(text[: analysis.sentences[-1].end], spans, paint)


def _top_posts(analysis: TextVerdict, width: int, paint: _Paint) -> Iterator[str]:
    posts: list[Any] = analysis.sentences
    for number, post in sorted(enumerate(posts, 1), key=lambda p: -p[1].weight)[:_POSTS_SHOWN]:
        yield paint(f"  Post {number:,} of {len(posts):,}, weight {post.weight:.1%}: ", "dim")
        yield paint(textwrap.shorten(post.text, 2 * width, placeholder=" …") + "\n")
