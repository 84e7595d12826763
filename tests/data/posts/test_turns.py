from datetime import date

import pytest

from icodle.data import documents
from icodle.data.dates import read_date
from icodle.errors import IcodleError


@pytest.mark.parametrize(
    "stamp",
    [
        "15/03/2024, 21:15 - ",
        "3/15/24, 9:15\u202fPM - ",
        "\u200e[15/03/2024, 21:15:01] ",
        "[15.3.2024 klo 21.15.01] ",
        "15.03.24 um 21:15 - ",
        "15/3/24 9:15 p.\xa0m. - ",
        "15/03/2024,\xa021:15\xa0-\xa0",
        "[21:15, 15/03/2024] ",
        "[2024-03-15 21:15] ",
        "Mar 15, 2024 9:15 PM - ",
    ],
)
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_each_message_has_its_speaker_and_date(read, stamp, end):
    lines = [
        f"{stamp}Messages and calls are end-to-end encrypted.",
        f"{stamp}Ann Lee: im a loser\n\nTruth: always",
        f"{stamp}\u202a+44 7700 900123\u202c: we had soup \u200e<This message was edited>",
        f"{stamp}Ann Lee: <Media omitted>",
        f"{stamp}Ann Lee: \u200eimage omitted",
        f"{stamp}Family: \u200eAnn Lee added Bo",
        f'{stamp}Ann Lee changed the subject from "a: b" to "c"',
        f"{stamp}mum: I left",
    ]
    turns = read("chat.txt", "\n".join(lines).replace("\n", end))
    assert [(speaker, text) for speaker, _, text in turns] == [
        ("Ann Lee", "im a loser\n\nTruth: always"),
        ("+44 7700 900123", "we had soup"),
        ("mum", "I left"),
    ]
    assert all(date(2024, 3, 15).toordinal() in read_date(day) for _, day, _ in turns)


def test_a_long_chat_keeps_each_message_whole_across_its_pieces(read, monkeypatch):
    monkeypatch.setattr(documents, "MAX_CHARACTERS", 100)
    monkeypatch.setattr(documents, "PIECE_CHARACTERS", 90)
    chat = "15/03/2024, 21:15 - Ann: one\ntwo\nthree\n" * 20
    assert read("chat.txt", chat) == [("Ann", "15/03/2024 21:15", "one\ntwo\nthree")] * 20


@pytest.mark.parametrize(
    ("layout", "asker", "teller"),
    [
        ("{}: {}\n", "THERAPIST", "CLIENT"),
        ("{}: {}\n", "Ann", "Bo Kim"),
        ("{}: {}\n", "T", "C"),
        ("**{}:** {}\n\n", "Counsellor", "Maria"),
        ("[00:01:12] {}: {}\n", "Dr. Low", "Siobhan"),
        ("{} (01:12):\n{}\n\n", "Speaker 1", "Speaker 2"),
        ("{}  0:12\n{}\n\n", "Ann Lee", "Bo Kim"),
        ("{}\n\n{}\n\n", "Therapist", "Client"),
        ("{} (softly): {}\n", "Interviewer", "Participant"),
    ],
)
def test_a_question_is_not_the_clients(read, layout, asker, teller):
    turns = [(asker, "Any thoughts of suicide?"), (teller, "No.\nNote: it is my fault.")] * 2
    text = "Session 3, 5 March 2024\n\n" + "".join(layout.format(*turn) for turn in turns)
    assert read("a.md", text) == [(speaker, "2024-03-05", words) for speaker, words in turns]


def test_a_word_transcript_of_two_sessions_gives_each_its_date(read, docx):
    turns = ["Therapist: Well?", "Client: I fail."]
    found = read("a.docx", docx("# 5 March 2024", *turns, "# Session of 12 March 2024", *turns))
    assert [(speaker, day) for speaker, day, _ in found] == [
        (speaker, day)
        for day in ("2024-03-05", "2024-03-12")
        for speaker in ("Therapist", "Client")
    ]


def test_a_label_that_comes_once_is_a_speaker_only_where_one_is_due(read):
    turns = [("Therapist", "Well?"), ("Client", "Fine.\nHonestly: I want to die.")]
    turns += [("Therapist", "And you?"), ("Maria", "No."), ("Therapist", "Good.")]
    found = read("a.txt", "".join(f"{speaker}: {text}\n" for speaker, text in turns))
    assert [(speaker, text) for speaker, _, text in found] == turns


def test_words_that_are_nobodys_are_still_read(read):
    text = "Session 3 - wants to die.\nTherapist: Well?\nClient: Fine."
    assert read("2024-03-05.txt", text)[0] == ("", "2024-03-05", "Session 3 - wants to die.")


@pytest.mark.parametrize(
    "text",
    [
        "Mood: 3\nSleep: badly\nMood: 5\nSleep: well",
        "Situation: bus\nAutomatic thought: I fail\n" * 2,
        "A: bus\nB: I fail\nC: sad\n" * 2,
        "Me: I can do it\nInner critic: no\n" * 2,
        "I rang home.\nMum: Well?\nMe: Fine.\nMum: Good.\nI want to die.",
        "Therapist: said to rest\nMum: rang\nI want to die.",
        "Up 7:30\nHome 23:00\nI want to die.",
        "Coffee 3.50\nBus 2.40\nCoffee 3.50",
        "[09:00] Office: awful\n[12:00] Canteen: soup",
        "15/03/2024, 21:15 - so tired of it: I want to die\n16/03/2024, 08:00 - I added milk",
    ],
)
def test_a_diary_is_not_taken_for_a_conversation(read, text):
    found = read("a.txt", text)
    assert {speaker for speaker, _, _ in found} == {""}
    whole = "\n".join(words for _, _, words in found)
    assert all(line.rpartition(" - ")[2] in whole for line in text.splitlines())


@pytest.mark.parametrize("cue", ["<v {}>{}</v>", "{}: {}"])
def test_captions_are_joined_into_turns(read, cue):
    spoken = [("Dr. Okafor", "Well?"), ("Siobhan", "I want"), ("Siobhan", "to die.")]
    cues = "".join(f"\n00:00:01.000 --> 00:00:02.000\n{cue.format(*each)}\n" for each in spoken)
    assert read("GMT20240305-101500_Recording.vtt", f"WEBVTT\n{cues}") == [
        ("Dr. Okafor", "2024-03-05", "Well?"),
        ("Siobhan", "2024-03-05", "I want to die."),
    ]


@pytest.mark.parametrize(
    ("start", "cause"), [("", "WebVTT"), ("WEBVTT\n\n00:0x --> 00:\n", "line 3: not a caption")]
)
def test_damaged_captions_are_refused(read, start, cause):
    with pytest.raises(IcodleError, match=cause):
        read("a.vtt", f"{start}I want to die.")
