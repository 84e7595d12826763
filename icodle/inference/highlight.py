"""Analyses as highlighted HTML, for the journal page, reports and notebooks alike.

Put `STYLE` in a page once, and then any number of `passage`s or `highlight`s.
A mark is always named as well as coloured.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from markupsafe import Markup

from icodle.forms import FORMS, are_forms, display_name
from icodle.inference.analysis import Analysis, Sentence
from icodle.inference.wording import CAVEAT, SUPPORT_NOTICE, UNREADABLE, describe

STYLE = Markup(Path(__file__).with_name("highlight.css").read_text(encoding="utf-8"))
TONES = 10
FEWEST_LETTERS = 12
"""An unreadable sentence shorter than this, such as a name or a date, is not worth a mark."""

_HEAD = Markup(
    '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
    '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
    '<meta http-equiv="Content-Security-Policy" content="default-src \'none\'; '
    "style-src 'unsafe-inline'\">\n<title>Marked text</title>\n<style>{}</style>\n</head>\n"
    '<body class="icodle-document">\n<main>\n<h1>Marked text</h1>\n'
)


@dataclass(frozen=True)
class Mark:
    sentence: Sentence
    kind: Literal["label", "unsure", "risk", "unreadable", "rejected"]
    name: str
    labels: tuple[str, ...] = ()


def mark_of(sentence: Sentence) -> Mark | None:
    if sentence.risk:
        return Mark(sentence, "risk", "See the note on support")
    if sentence.flagged and sentence.label:
        return Mark(sentence, "label", describe(sentence), tuple(sentence.candidates))
    if sentence.flagged:
        name = describe(sentence)
        return Mark(sentence, "unsure", name[0].upper() + name[1:], tuple(sentence.candidates))
    if not sentence.readable and sum(map(str.isalpha, sentence.text)) >= FEWEST_LETTERS:
        return Mark(sentence, "unreadable", "Could not be read")
    return None


def marks_of(analysis: Analysis) -> list[Mark]:
    return [mark for sentence in analysis.sentences if (mark := mark_of(sentence))]


def tone(label: str, labels: Iterable[str]) -> str:
    """The CSS class that gives a label its colour, among a model's labels."""
    return f"icodle-tone-{list(labels).index(label) % TONES}"


def tag(label: str, labels: Iterable[str]) -> Markup:
    """A label's name on its colour."""
    return _tag(display_name(label), tone(label, labels))


def highlight(text: str, marks: Iterable[Mark]) -> Markup:
    """The whole text, with each mark a <mark> that ends in its name."""
    spans = ((mark.sentence.start, mark.sentence.end, _mark(mark)) for mark in marks)
    return _splice(text, spans)


def emphasise(sentence: Sentence) -> Markup:
    """A sentence, with the words behind its verdict in bold."""
    words = sorted(sentence.words or (), key=lambda word: word.start)
    bold = Markup("<b>{}</b>")
    spans = ((w.start - sentence.start, w.end - sentence.start, bold.format(w.text)) for w in words)
    return _splice(sentence.text, spans)


def legend(shown: Iterable[str], labels: Sequence[str]) -> Markup:
    """The labels that are shown, in the model's order, each with its definition if it has one."""
    used = set(shown)
    items = [_legend_item(label, labels) for label in labels if label in used]
    whole = Markup('<ul class="icodle-legend" aria-label="Legend">{}</ul>')
    return whole.format(Markup().join(items)) if items else Markup()


def overall(analysis: Analysis) -> str:
    """What there is to say of the text as a whole, which its marks do not."""
    if not analysis.sentences:
        return "There is no text."
    if analysis.risk:
        return ""
    if not analysis.readable:
        return UNREADABLE
    if any(sentence.flagged for sentence in analysis.sentences) and _of_forms(analysis):
        return ""
    if analysis.flagged:
        return f"As a whole, this may be: {describe(analysis)}."
    return "Nothing stands out in the text as a whole."


def passage(analysis: Analysis, text: str | None = None) -> Markup:
    """A highlighted text with its notices. Without `text`, spaces stand between the sentences."""
    marked = highlight(_spaced(analysis) if text is None else text, marks_of(analysis))
    parts = [
        ("icodle-text", marked),
        ("icodle-note", overall(analysis)),
        ("icodle-support", SUPPORT_NOTICE if analysis.risk else ""),
    ]
    paragraph = Markup('<p class="{}" dir="auto">{}</p>\n')
    return Markup().join(paragraph.format(*part) for part in parts if part[1])


def notebook(analysis: Analysis) -> str:
    closing = _closing(_labels_shown(analysis), list(analysis.probabilities))
    return str(Markup("<style>{}</style><div>{}{}</div>").format(STYLE, passage(analysis), closing))


def document(
    analyses: Iterable[tuple[str, Analysis]], labels: Sequence[str], caveat: str = ""
) -> Iterator[str]:
    """The pieces of a page that stands alone, for texts and their analyses."""
    yield _HEAD.format(STYLE)
    if caveat:
        yield Markup('<p class="icodle-note">{}</p>\n').format(caveat)
    shown: set[str] = set()
    for text, analysis in analyses:
        section = Markup("<section>\n<h2>{}</h2>\n{}</section>\n")
        yield section.format(analysis.id, passage(analysis, text))
        shown |= _labels_shown(analysis)
    yield Markup("{}\n</main>\n</body>\n</html>\n").format(_closing(shown, labels))


def _legend_item(label: str, labels: Sequence[str]) -> Markup:
    if label not in FORMS or not are_forms(labels):
        return Markup("<li>{}</li>").format(tag(label, labels))
    item = Markup('<li>{} <span class="icodle-definition">{}</span></li>')
    return item.format(tag(label, labels), FORMS[label].definition)


def _closing(shown: set[str], labels: Sequence[str]) -> Markup:
    caveat = Markup('<p class="icodle-note">{}</p>').format(CAVEAT)
    return legend(shown, labels) + (caveat if are_forms(labels) else "")


def _of_forms(analysis: Analysis) -> bool:
    return are_forms(analysis.probabilities)


def _labels_shown(analysis: Analysis) -> set[str]:
    return {label for sentence in analysis.sentences for label in sentence.candidates}


def _tag(name: str, colour: str = "") -> Markup:
    return Markup('<span class="{}">{}</span>').format(f"icodle-tag {colour}".strip(), name)


def _mark(mark: Mark) -> Markup:
    colour = tone(mark.labels[0], mark.sentence.probabilities) if mark.kind == "label" else ""
    return Markup('<mark class="{}">{}{}</mark>').format(
        f"icodle-mark icodle-{mark.kind} {colour}".strip(),
        emphasise(mark.sentence),
        _tag(mark.name),
    )


def _splice(text: str, spans: Iterable[tuple[int, int, Markup]]) -> Markup:
    """The text, escaped, with markup in place of each span. Spans come in order."""
    pieces, position = [], 0
    for start, end, markup in spans:
        pieces += [text[position:start], markup]
        position = end
    return Markup().join([*pieces, text[position:]])


def _spaced(analysis: Analysis) -> str:
    pieces, position = [], 0
    for sentence in analysis.sentences:
        pieces += [" " * (sentence.start - position), sentence.text]
        position = sentence.end
    return "".join(pieces)
