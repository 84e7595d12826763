"""Sentence boundaries, in text as people type it.

sentencex knows abbreviations and quotations. Lines and missing spaces are handled here.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

import sentencex

MOST_WORDS = 64
"""A sentence model takes a text of up to this many words whole."""
LONGEST_SENTENCE = 10_000
"""In characters. A network's memory grows with the length of what it is given."""

Span = tuple[int, int]

_BREAKS = "\n\r\x0b\x0c\x85\u2028\u2029"
_PLAIN_SENTENCE = re.compile(r"[A-Za-z][A-Za-z0-9 ,;:'’()-]*+(?<! )[.!?]?")
_BREAK = re.compile(f"[{_BREAKS}]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_BULLET = re.compile(r"\s*(?:[-*+•–—>#]+\s|[•⁃▪◦]|\w{1,2}[.)]\s|\[[ x]\])")
_FINISHED = re.compile(r"[.!?…][\"'”’)]*\s*$")
_UNFINISHED = re.compile(r"\b(?:a|an|the|and|or|but|of|my|your|their|our|because|than|I)\s*$")
_OPENER = re.compile(
    r"(?:The|An?|My|Our|It|He|She|We|They|You|This|That|There|No|Nobody|Nothing|Every\w*|And|But"
    r"|So|Then|Now|Today|Why|What|How|When|If|Maybe)\b"
)
_LIST_MARKER = re.compile(r"[•⁃]? ?\d{1,2}[.)]")
# sentencex takes these words for abbreviations (Me. is Maine), and reads on past `??` and emoji.
_MISSED_END = re.compile(
    r"\.(?:(?<=\b(?:me|no|ok|id|mo|ma)\.)|(?<=\b(?:ill|may|fed|art|con)\.)|(?<=\bmiss\.)"
    r"|(?<=[a-z]['’][stmd]\.)|(?<=[a-z]['’](?:ll|re)\.)|(?<=[a-z] [iu]\.))(?=\s+[^\W\d])"
    r"|[!?](?<=[!?]{2})(?=\s+\w)"
    r"|[…\u2600-\u27bf\ufe0f\U0001f300-\U0001faff](?<![.!?] .)(?<!^.)(?=\s+[A-Z][a-z])"
)
_GLUE = re.compile(r"[.!?][A-Za-z]")
_CHUNK_WITH_STOP = re.compile(r"(?<!\S)\S{2,80}?[.!?][A-Za-z]\S*")
_GLUED_STOP = re.compile(r"(?<=[a-z]{2})[.!?](?=[A-Za-z])|(?<=[A-Z]{3})[.!?](?=[A-Za-z])")
_ADDRESS_OR_TITLE = re.compile(
    r"[@/\\]|^www\.|\.(?:com|org|net|edu|gov|io|co|uk|txt|pdf|docx?|xlsx?|csv|jpe?g|png|js|py)\b"
    r"|^(?:mrs?|ms|dr|st|prof|ph|vs)\.",
    re.IGNORECASE,
)


def is_short(text: str) -> bool:
    return len(text) <= 2 * MOST_WORDS or len(text.split(None, MOST_WORDS)) <= MOST_WORDS


def sentence_spans(text: str) -> list[Span]:
    """Each sentence's start and end in code points. Only white space lies between them."""
    if len(text) <= LONGEST_SENTENCE and _PLAIN_SENTENCE.fullmatch(text):
        return [(0, len(text))]
    text = _SURROGATE.sub("\ufffd", text)
    cuts = {0, len(text), *(end.end() for end in _MISSED_END.finditer(text))}
    if _GLUE.search(text):
        cuts.update(_glued_stops(text))
    if _BREAK.search(text):
        cuts.update(_line_ends(text))
        text = _BREAK.sub(" ", text)
    blocks = pairwise(sorted(cuts))
    return [span for start, end in blocks for span in _in_windows(text, start, end)]


def split_sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def _in_windows(text: str, start: int, end: int) -> list[Span]:
    """sentencex takes quadratic time over open quotation marks, so it is given a part at a time."""
    spans: list[Span] = []
    while (stop := start + LONGEST_SENTENCE) < end:
        stop = text.rfind(" ", stop - 100, stop) + 1 or stop
        found = _segment(text[start:stop], start)
        start = found.pop()[0] if len(found) > 1 else stop
        spans += found
    return spans + _segment(text[start:end], start)


def _segment(block: str, offset: int) -> list[Span]:
    spans: list[Span] = []
    end, numbered = 0, False
    for piece in sentencex.segment("en", block):
        if sentence := piece.strip():
            start = block.index(sentence, end)
            end = start + len(sentence)
            spans.append((spans.pop()[0] if numbered else offset + start, offset + end))
            numbered = not numbered and bool(_LIST_MARKER.fullmatch(sentence))
    return spans


def _glued_stops(text: str) -> Iterator[int]:
    """Where a sentence follows a full stop with no space: `i failed.nobody cares`."""
    for chunk in _CHUNK_WITH_STOP.finditer(text):
        if not _ADDRESS_OR_TITLE.search(chunk[0]):
            yield from (chunk.start() + stop.end() for stop in _GLUED_STOP.finditer(chunk[0]))


def _line_ends(text: str) -> Iterator[int]:
    """The line breaks that the writer meant, and not those of a hard-wrapped paragraph."""
    position = 0
    paragraph: list[str] = []
    for line in [*text.splitlines(keepends=True), ""]:
        if line.strip():
            paragraph.append(line)
            continue
        for own, wrapped in zip(paragraph, _wrapped(paragraph), strict=True):
            position += len(own)
            if not wrapped:
                yield position
        position += len(line)
        paragraph = []


def _wrapped(paragraph: list[str]) -> Iterator[bool]:
    """For each line, whether it may run on into the next."""
    if not paragraph:
        return
    lines = [line.rstrip() for line in paragraph]
    width = max(map(len, lines))
    capitalised = lines[0].lstrip()[0].isupper()
    punctuated = bool(_FINISHED.search(lines[-1][-8:])) or any(
        ". " in line.lstrip()[4:] for line in lines
    )
    for line, following in pairwise(lines):
        word = following.split(None, 1)[0]
        # Short lines of about one length are more often a list than a wrapped paragraph.
        full = 50 <= width <= 120 and len(line) + len(word) + 1 >= width
        runs_on = punctuated and (full or (capitalised and word[0].islower()))
        runs_on &= not _OPENER.match(word)
        hangs = (line.endswith(",") and word[0].islower()) or bool(_UNFINISHED.search(line[-12:]))
        yield (runs_on or hangs) and not _BULLET.match(following) and line.lstrip()[0] != "#"
    yield False
