"""Marked text as HTML, for the journal page, reports and notebooks alike.

Put `STYLE` in a page once, and then any number of `passage`s or `highlight`s. What is written for
each text uses f-strings and `escape`, since `Markup.format` took half as long as the model itself.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from markupsafe import Markup, escape

from icodle.forms import FORMS, are_forms, display_name
from icodle.judgements import Sentence, TextVerdict
from icodle.reports.marks import Mark, labels_shown, marks_of, splice
from icodle.reports.wording import CAVEAT, SUPPORT_NOTICE, overall

STYLE = Markup(Path(__file__).with_name("highlight.css").read_text(encoding="utf-8"))
TONES = 10

_HEAD = Markup(
    '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
    '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
    '<meta http-equiv="Content-Security-Policy" content="default-src \'none\'; '
    "style-src 'unsafe-inline'\">\n<title>Marked text</title>\n<style>{}</style>\n</head>\n"
    '<body class="icodle-document">\n<main>\n<h1>Marked text</h1>\n'
)


def tone(label: str, labels: Iterable[str]) -> str:
    """The CSS class that gives a label its colour, among a model's labels."""
    return f"icodle-tone-{list(labels).index(label) % TONES}"


def tag(label: str, labels: Iterable[str]) -> Markup:
    """A label's name on its colour."""
    return Markup(_tag(display_name(label), tone(label, labels)))


def highlight(text: str, marks: Iterable[Mark]) -> Markup:
    """The whole text, with each mark a <mark> that ends in its name."""
    spans = ((mark.sentence.start, mark.sentence.end, _mark(mark)) for mark in marks)
    return Markup(splice(text, spans, escape))


def emphasise(sentence: Sentence) -> Markup:
    """A sentence, with the words behind its verdict in bold."""
    if not sentence.words:
        return escape(sentence.text)
    words = sorted(sentence.words, key=lambda word: word.start)
    bold = Markup("<b>{}</b>")
    spans = ((w.start - sentence.start, w.end - sentence.start, bold.format(w.text)) for w in words)
    return Markup(splice(sentence.text, spans, escape))


def legend(shown: Iterable[str], labels: Sequence[str]) -> Markup:
    """The labels that are shown, in the model's order, each with its definition if it has one."""
    used = set(shown)
    items = [_legend_item(label, labels) for label in labels if label in used]
    whole = Markup('<ul class="icodle-legend" aria-label="Legend">{}</ul>')
    return whole.format(Markup().join(items)) if items else Markup()


def passage(analysis: TextVerdict, text: str | None = None) -> Markup:
    """A highlighted text with its notices. Without `text`, spaces stand between the sentences."""
    marked = highlight(_spaced(analysis) if text is None else text, marks_of(analysis))
    notices = _notices(overall(analysis), analysis.risk)
    return Markup(_paragraph("text", marked) + notices)


def notebook(analysis: TextVerdict) -> str:
    closing = _closing(labels_shown(analysis), list(analysis.probabilities))
    return str(Markup("<style>{}</style><div>{}{}</div>").format(STYLE, passage(analysis), closing))


def document(
    analyses: Iterable[tuple[str, TextVerdict]], labels: Sequence[str], caveat: str = ""
) -> Iterator[str]:
    """The pieces of a page that stands alone, for texts and their analyses."""
    yield _HEAD.format(STYLE)
    if caveat:
        yield Markup('<p class="icodle-note">{}</p>\n').format(caveat)
    shown: set[str] = set()
    for text, analysis in analyses:
        yield f"<section>\n<h2>{escape(analysis.id)}</h2>\n{passage(analysis, text)}</section>\n"
        shown.update(labels_shown(analysis))
    yield Markup("{}\n</main>\n</body>\n</html>\n").format(_closing(shown, labels))


def _legend_item(label: str, labels: Sequence[str]) -> Markup:
    if label not in FORMS or not are_forms(labels):
        return Markup("<li>{}</li>").format(tag(label, labels))
    item = Markup('<li>{} <span class="icodle-definition">{}</span></li>')
    return item.format(tag(label, labels), FORMS[label].definition)


def _closing(shown: Iterable[str], labels: Sequence[str]) -> Markup:
    caveat = Markup('<p class="icodle-note">{}</p>').format(CAVEAT)
    return legend(shown, labels) + (caveat if are_forms(labels) else "")


def _paragraph(kind: str, content: Markup) -> str:
    return f'<p class="icodle-{kind}" dir="auto">{content}</p>\n' if content else ""


@lru_cache(maxsize=256)
def _notices(note: str, risk: bool) -> str:
    support = SUPPORT_NOTICE if risk else ""
    return _paragraph("note", escape(note)) + _paragraph("support", escape(support))


def _tag(name: str, colour: str = "") -> str:
    classes = f"icodle-tag {colour}".strip()
    return f'<span class="{classes}">{escape(name)}</span>'


def _mark(mark: Mark) -> str:
    colour = tone(mark.labels[0], mark.sentence.probabilities) if mark.kind == "label" else ""
    name = mark.name[0].upper() + mark.name[1:] if mark.kind == "unsure" else mark.name
    classes = f"icodle-mark icodle-{mark.kind} {colour}".strip()
    return f'<mark class="{classes}">{emphasise(mark.sentence)}{_tag(name)}</mark>'


def _spaced(analysis: TextVerdict) -> str:
    spans = [(each.start, each.end, each.text) for each in analysis.sentences]
    return splice(" " * spans[-1][1], spans, str) if spans else ""
