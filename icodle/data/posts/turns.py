"""Chats and transcripts: each turn with its speaker and date."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, groupby
from pathlib import Path
from typing import NamedTuple

from icodle.data.dates import day_in, is_only_a_day, names_a_day
from icodle.data.posts.post import Entry
from icodle.data.posts.rendering import HEADING
from icodle.data.tables import MAX_CHARACTERS
from icodle.decoding import read_whole
from icodle.errors import IcodleError

_SAMPLE_CHARACTERS = 200_000
_TIME = r"\d\d?[:.]\d\d(?:[:.]\d\d(?:[.,]\d+)?)?(?:\s?[AaPp]\.?\s?[Mm]\b\.?)?"
_DAY = r"\d{1,4}[./-] ?\d\d?[./-] ?\d{1,4}|\d\d? \w{3,9},? \d{4}|\w{3,9} \d\d?, \d{4}"
_MESSAGE = re.compile(
    rf"\[?(?:(?P<early>{_TIME}),? )?(?P<day>{_DAY})"
    rf"(?(early)|\.?,?[ T](?:[^\W\d]{{1,4}}\.? )?(?P<time>{_TIME}))(?:\]| [-–]|:)?\s+"
    r"(?P<rest>(?:(?P<name>[^:\"“]{1,50}):(?:\s+|$))?(?P<text>.*))"
)
_CLOCK = rf"[\[(]?(?=\d\d?:){_TIME}[\])]?"
_TURN = re.compile(
    rf"(?:\d{{1,4}}[.)]?\s+)?(?P<before>{_CLOCK}[\s–-]*)?"
    r"\[?(?P<name>[^\W\d][^:\[\]()\t]{0,40}?(?: \([A-Z][^()]{0,30}\))?)\]?(?: \([a-z ]{1,30}\))?"
    rf"(?P<after>\s+{_CLOCK})?(?: ?:(?!//|\d)\s*(?P<text>.*)|$)"
)
_ROLE = re.compile(
    r"(?i)(?:(?:psycho)?therapist|counsell?or|clinician|psychologist|psychiatrist|doctor|nurse|coach"
    r"|interviewer|moderator|client|patient|caller|participant|interviewee|respondent|speaker|me"
    r"|user|assistant|[tcpis])(?:[ _]?\d+| [a-z]| \(.*)?|dr\.? \w+(?: \w+)?"
)
# The prompts of a diary or a thought record, all of whose answers are one person's.
_PROMPT = re.compile(
    r"(?i).*\b(?:date|day|time|today|tomorrow|(?:mon|tues|wednes|thurs|fri|satur|sun)day|morning"
    r"|afternoon|evening|night|breakfast|lunch|dinner|mood|sleep|energy|anxiety|work|food|exercise"
    r"|weather|med|medication|situation|event|trigger|thought|feeling|emotion|belief|distortion"
    r"|evidence|for|against|response|outcome|action|behaviou?r|critic|voice|gratitude|grateful|good"
    r"|bad|high|low|pro|con|win|goal|plan|do|todo|note|title|tag|summary|update|edit|p\.?s"
    r"|entry|session|duration|location|subject|topic|prompt|reflection|woke|wake|bed)s?\b"
)
_TITLE = re.compile(r"(?i)\b(?:session|transcript|interview|recording|meeting|duration|chat)\b")
_IN_A_TITLE = re.compile(rf"{_TITLE.pattern}|\b(?:therapy|notes|of|with|on|at|and|minutes|[ap]m)\b")
_FIRST_PERSON = re.compile(r"(?i)\b(?:i|im|my|myself)\b")
_NOTICE = re.compile(
    r"end-to-end encrypted|security code|disappearing messages|is a contact"
    r"|\b(?:created|changed|deleted) .*\b(?:group|subject|number)\b"
    r"|\b(?:added|removed|joined|pinned|blocked|unblocked) | left$"
)
_PLACEHOLDER = re.compile(
    r"\u200e?<(?:M[eéií]di|Multimedia|attached:|This message was edited)[^<>]{0,200}>"
    r"|(?:^|\u200e)(?:image|video|audio|sticker|GIF|document|Contact card) omitted$"
    r"|^\u200e?(?:\S+ \(file attached\)|null|(?:This message was|You) deleted(?: this message)?\.?"
    r"|Missed (?:voice|video) call.*)$"
)
_MARKS = "\u200e\u200f\u202a\u202c\ufeff \t"

Reader = Callable[[Iterable[str], str], Iterator[Entry]]
"""From a file's lines and its own date."""


class _Line(NamedTuple):
    text: str
    date: str = ""
    speaker: str | None = None
    """None where the line goes on with the turn before it."""


def reader_of(text: str) -> Reader | None:
    """None for a diary, even one that quotes a conversation or has a line for each prompt."""
    lines = [*map(_plain, text[:_SAMPLE_CHARACTERS].splitlines())]
    messages = [found for line in lines if (found := _MESSAGE.match(line))]
    names = Counter(each["name"] for each in messages if each["name"])
    speakers = {name for name in names if names[name] > 1 or _is_name(name) or " " not in name}
    spoken = sum(names[name] for name in speakers if not _PROMPT.match(name))
    if spoken and 2 * spoken >= sum(not _is_notice(each["rest"]) for each in messages):
        opening = lines[: lines.index(messages[0].string)]
        if not _FIRST_PERSON.search(" ".join(opening)):
            return partial(_joined, _chat_line)
    if speakers := _transcript_speakers(lines, text[:_SAMPLE_CHARACTERS].count("\n\n") + 1):
        return partial(_joined, partial(_transcript_line, speakers))
    return None


def read_captions(path: Path, day: str) -> Iterator[Entry]:
    """WebVTT, as Zoom and Teams write it. Cues end mid-sentence, so a speaker's are joined."""
    import webvtt

    try:
        cues = webvtt.from_string(read_whole(path, MAX_CHARACTERS, "Split it."))
    except webvtt.WebVTTError:
        raise IcodleError(f"{path}: not readable WebVTT captions. Download them again.") from None
    if cues.parse_issues:  # Each is a block that was skipped.
        raise IcodleError(f"{path}, line {cues.parse_issues[0].line}: not a caption. Mend it.")
    spoken, speaker = [], ""
    for cue in cues.captions:
        text = " ".join(cue.text.split())
        if cue.voice:
            speaker = cue.voice
        elif (found := _TURN.match(text)) and found["text"] and _is_name(found["name"]):
            speaker, text = found["name"], found["text"]
        spoken.append((speaker, text))
    for speaker, group in groupby(spoken, lambda pair: pair[0]):
        yield Entry(" ".join(text for _, text in group), day, speaker)


def _plain(line: str) -> str:
    return line.replace("\xa0", " ").replace("\u202f", " ").strip(_MARKS)


def _is_name(label: str) -> bool:
    words = label.split()
    return len(words) <= 4 and not any(word[0].islower() for word in (*words[:1], *words[-1:]))


def _turn(line: str) -> re.Match[str] | None:
    """With no colon, a name must be a role or have a time after it."""
    found = _TURN.match(line.lstrip(HEADING))
    name = found["name"] if found else ""
    is_role = len(name) > 2 and _ROLE.fullmatch(name)
    is_prose = _PROMPT.match(name) or (len(name) > 1 and _FIRST_PERSON.search(name))
    if not found or (is_prose and not is_role):
        return None
    return found if found["text"] is not None or found["after"] or is_role else None


def _may_speak_once(turn: re.Match[str]) -> bool:
    """With no time beside it, a label that comes once may as well be "Honestly:"."""
    is_timed = turn["before"] or turn["after"]
    return bool(_ROLE.fullmatch(turn["name"]) or (is_timed and _is_name(turn["name"])))


def _transcript_speakers(lines: list[str], paragraphs: int) -> set[str]:
    """Empty if it is no transcript."""
    turns, on_a_day, day = [], Counter[tuple[int, str]](), 0
    for line in lines:
        if found := _turn(line):
            turns.append(found)
            on_a_day[day, found["name"]] += 1
        day += len(line) < 100 and not found and names_a_day(line)
    counts = Counter(each["name"] for each in turns)
    roles = {name for name in counts if _ROLE.fullmatch(name)}
    speakers = {each["name"] for each in turns if counts[each["name"]] > 1 or _may_speak_once(each)}
    # Between two turns of one speaker, though, it is somebody else.
    for before, turn, after in zip(turns, turns[1:], turns[2:], strict=False):
        if before["name"] == after["name"] and before["text"] and _is_name(turn["name"]):
            speakers.add(turn["name"])
    turns = [each for each in turns if each["name"] in speakers]
    # Ellis's ABC form is a thought record.
    if len(speakers) < 2 or {"A", "B", "C"} <= speakers:
        return set()
    if sum(counts[role] > 1 for role in roles) > 1:
        return speakers
    opening = " ".join(lines).partition(turns[0].string)[0]
    is_timed = all((each["before"] or each["after"] or "").count(":") > 1 for each in turns)
    is_exchange = is_timed or len(roles) > 1 or max(on_a_day.values()) > 1
    fills_it = 3 * len(turns) >= paragraphs and not _FIRST_PERSON.search(opening)
    return speakers if is_exchange and fills_it else set()


def _chat_line(line: str) -> _Line:
    if not (found := _MESSAGE.match(line)):
        return _Line(_PLACEHOLDER.sub("", line))
    date = f"{found['day']} {re.sub(r'(?<=[0-9])[.]', ':', found['time'] or found['early'])}"
    name, text = found["name"] or "", found["text"]
    # An iPhone gives its notices a speaker, and this mark.
    if (not name or text.startswith("\u200e")) and _is_notice(text):
        text = ""
    return _Line(_PLACEHOLDER.sub("", text), date, name.strip(f"{_MARKS}~"))


def _transcript_line(speakers: set[str], line: str) -> _Line:
    found = _turn(line)
    if found and (found["name"] in speakers or _may_speak_once(found)):
        return _Line(found["text"] or "", speaker=found["name"])
    plain = line.lstrip(f"{HEADING}# ")
    if len(plain) < 100 and names_a_day(plain) and (is_only_a_day(plain) or _is_title(plain)):
        return _Line("", day_in(plain), "")
    if line.startswith(HEADING):
        return _Line(plain, day_in(plain) if names_a_day(plain) else "", "")
    return _Line("" if re.fullmatch(_CLOCK, line) else line)


def _is_title(line: str) -> bool:
    """Such as "Session 3 with Ann". Any other word in small letters may be one that matters."""
    if len(line) > 100 or not _TITLE.search(line) or _FIRST_PERSON.search(line):
        return False
    return not any(word[0].islower() for word in _IN_A_TITLE.sub("", line).split())


def _is_notice(text: str) -> bool:
    return bool(_NOTICE.search(text[:300])) and not _FIRST_PERSON.search(text)


def _joined(read: Callable[[str], _Line], lines: Iterable[str], day: str) -> Iterator[Entry]:
    """Words that are nobody's are kept, with no speaker, unless they are only a title."""
    speaker, parts = "", list[str]()
    for raw in chain(lines, [None]):
        line = _Line("", speaker="") if raw is None else read(_plain(raw))
        if line.speaker is not None:
            if text := "\n".join(parts).replace(HEADING, "").strip(f"{_MARKS}\n"):
                yield Entry(text, day, speaker)
            speaker, parts, day = line.speaker, [], line.date or day
        if speaker or not _is_title(line.text):
            parts.append(line.text)
