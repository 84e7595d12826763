"""Markdown, HTML and Word as a reader sees them: plain paragraphs, with no tags or code."""

import html
import re
import zipfile
from functools import cache
from pathlib import Path
from typing import Any

from icodle.data.tables import MAX_CHARACTERS
from icodle.decoding import read_whole
from icodle.errors import IcodleError

HEADING = "\x01"
"""It starts the line of a heading, until the text has been cut into entries or turns."""
MAX_MARKUP = 20_000_000
MAX_WORD_BYTES = 10_000_000
"""Of a Word file's XML. mammoth takes about a second and 55 MB for each million."""
_MAX_DEPTH = 20_000

_PARAGRAPH, _LINE = "\x02", "\x03"
_UNSEEN = (
    "script, style, template, svg, code, select, [hidden], [style*='display:none' i], "
    # The last two are the links to Word's footnotes and back.
    "[style*='display: none' i], a[href^='#footnote-'], a[href^='#endnote-']"
)
_HEADINGS = "h1, h2, h3, h4, h5, h6"
_BLOCKS = (
    f"{_HEADINGS}, p, div, li, dt, dd, td, th, caption, blockquote, pre, hr, ul, ol, section, "
    "article, header, footer, main, aside, nav, figcaption, summary, details, address, textarea"
)
_SIGN_OF_CODE = re.compile(r"\w\(\w*[(),.]|[\w\]] ?[=!<>+]?= ?[\w\"'\[{]|[{};]$|\w_\w|</", re.M)
# "<3", "a<b" and "<I give up>" are the writer's words.
_NOT_A_TAG = re.compile(r"<(?!/?[a-zA-Z][\w-]*(?:\s[^<>=]*=[^<>]*|\s*/?)>|!--|\w+:[^\s<>]+>)")
_BEFORE_MARKDOWN = [
    (re.compile(pattern, re.MULTILINE), new)
    for pattern, new in (
        # Typed for apostrophes, two of these would make code of the words between them.
        (r"(?<=[^\W\d])`(?=[^\W\d])", "'"),
        # Obsidian's embeds, links, highlights and callouts, and a task's box.
        (r"!\[\[[^\[\]\n]*\]\]", ""),
        (r"\[\[(?:[^\[\]|\n]*\|)?([^\[\]|\n]*)\]\]", r"\1"),
        (r"(?<![\w=])==(?=\w)([^=\n]+)==", r"\1"),
        (r"^(>[> ]*)\[!\w+\][+-]?", r"\1"),
        (r"^([> \t]*(?:[-*+]|\d+[.)]) )\[.\] ", r"\1"),
        # As a link's definition, "[21:15]: hopeless" would not be shown.
        (r"^\[(?=[^\[\]\n]*\]: (?!<?(?:\w+:|www\.|[./#])))", r"\\["),
    )
]


def html_text(markup: str) -> str:
    from selectolax.lexbor import LexborHTMLParser

    if not (body := LexborHTMLParser(markup).body):
        return ""
    for node in reversed(body.css(_UNSEEN)):
        node.decompose()
    for node in reversed(body.css("pre")):  # Notes are exported in these too.
        text = "" if _SIGN_OF_CODE.search(node.text()) else node.text().replace("\n", _LINE)
        node.replace_with(f"{_PARAGRAPH}{text}{_PARAGRAPH}")
    for node in body.css("br"):
        node.insert_before(_LINE)
    for node in body.css(_BLOCKS):
        node.insert_before(_PARAGRAPH)
        node.insert_after(_PARAGRAPH)
    for node in body.css(_HEADINGS):
        node.insert_before(HEADING)
    paragraphs = (
        "\n".join(" ".join(line.split()) for line in each.split(_LINE)).strip()
        for each in body.text().replace("\xad", "").split(_PARAGRAPH)
    )
    return "\n\n".join(each for each in paragraphs if each.strip(HEADING))


def typed_html_text(note: str) -> str:
    """Of a note that was typed as plain text, with a few tags put in by an app."""
    return html_text(_NOT_A_TAG.sub("&lt;", note).replace("\n", "<br>"))


def markdown_text(source: str) -> str:
    for pattern, new in _BEFORE_MARKDOWN:
        source = pattern.sub(new, source)
    return html_text(_markdown().render(source))


def read_html(path: Path) -> str:
    markup = read_whole(path, MAX_MARKUP, "Split it, or save it as plain text.")
    if '<div class="message default clearfix' in markup:
        raise IcodleError(
            f"{path}: this is a Telegram chat as a web page, in which icodle cannot tell the "
            "speakers apart. Export it again, with JSON as the format."
        )
    # The parser's time grows with the square of the depth.
    if markup.count("<div") - markup.count("</div") > _MAX_DEPTH:
        raise IcodleError(f"{path}: this page is damaged, as most of its tags are never closed.")
    return _within_limit(path, html_text(markup))


def read_word(path: Path) -> str:
    import mammoth

    with path.open("rb") as file:
        try:
            parts = zipfile.ZipFile(file).infolist()
            size = sum(p.file_size for p in parts if p.filename.endswith((".xml", ".rels")))
            markup = size <= MAX_WORD_BYTES and mammoth.convert_to_html(
                file,
                style_map="p[style-name='Title'] => h1:fresh",
                include_embedded_style_map=False,
                convert_image=lambda image: [],
            )
        except Exception:  # mammoth has no error of its own, and its parts raise many kinds.
            raise IcodleError(
                f"{path}: not a readable Word file. It may be damaged, or have a password. Open it "
                "in Word, and save it again as .docx with no password."
            ) from None
    if not markup:
        raise IcodleError(
            f"{path}: unpacked, this is over {MAX_WORD_BYTES:,} bytes, which is the limit for a "
            "Word file. Split it, or save it as plain text."
        )
    return _within_limit(path, html_text(markup.value))


def _within_limit(path: Path, text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise IcodleError(
            f"{path}: over {MAX_CHARACTERS:,} characters of text, which is the limit. Split it, or "
            "save it as plain text."
        )
    return text


@cache
def _markdown() -> Any:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("js-default", {"html": True, "breaks": True})
    parser.add_render_rule("code_block", _code_block)
    parser.add_render_rule("fence", _code_block)
    parser.add_render_rule("html_block", _raw_html)
    parser.add_render_rule("html_inline", _raw_html)
    return parser


def _code_block(renderer: Any, tokens: list, position: int, *_: Any) -> str:
    """Diarists indent, and draw lines of tildes, so only a closed fence is surely code."""
    token = tokens[position]
    is_closed = token.map[1] - token.map[0] > len(token.content.splitlines()) + 1
    if is_closed and (token.markup.startswith("`") or token.info.strip()):
        return ""
    paragraphs = f"{token.info}\n{token.content}".split("\n\n")
    return "".join(f"<pre>{html.escape(each)}</pre>" for each in paragraphs)


def _raw_html(renderer: Any, tokens: list, position: int, *_: Any) -> str:
    return _NOT_A_TAG.sub("&lt;", tokens[position].content)
