import json
from pathlib import Path

import pytest

from icodle.data.posts.reading import read_posts
from icodle.errors import IcodleError

JOURNAL = Path(__file__).parents[2] / "journal_1" / "journal.json"


def test_the_pages_journal_gives_its_entries_and_a_response_that_shows_risk():
    assert [(post.id, post.cell("date"), post.text) for post in read_posts(JOURNAL)] == [
        (
            "5c1f0a7e9b3d2e84",
            "2026-03-02",
            "🎉 The talk is over. I'm a loser.\nWe had soup at the café.",
        ),
        ("e07b44c1a9d86f35", "2026-04-11", "I burnt the rice. I'm such a loser.\n\nI want to die."),
    ]


@pytest.mark.parametrize("indent", [None, 2])
def test_day_one_gives_plain_text_and_the_writers_own_day(read, indent):
    evening = {"creationDate": "2024-03-06T02:30:00Z"}
    entries = [
        evening | {"timeZone": "America/Chicago", "text": "# Rain\n![](dayone-moment://A1)Sad\\."},
        evening | {"timeZone": "Nowhere"},
    ]
    export = json.dumps({"metadata": {"version": "1.0"}, "entries": entries}, indent=indent)
    assert read("Journal.json", export) == [
        ("", "2024-03-05 20:30", "Rain\n\nSad."),
        ("", "2024-03-06 02:30", ""),
    ]


@pytest.mark.parametrize("separator", ",;")
def test_daylio_gives_the_title_the_note_and_the_full_date(write, separator):
    export = (
        "\ufefffull_date,date,weekday,time,mood,activities,note_title,note\n"
        '2024-03-05,March 5,Tuesday,8:00 pm,bad,review,"I give up","a<b<br><br><b>Soup</b> & tea"\n'
    )
    (post,) = read_posts(write("daylio.csv", export.replace(",", separator)))
    assert (post.id, post.text) == ("daylio.csv:2", "I give up\n\na<b\n\nSoup & tea")
    assert (post.cell("date"), post.cell("mood")) == ("2024-03-05 8:00 pm", "bad")


def test_early_daylio_has_its_year_apart(read):
    export = "year,date,weekday,time,mood,activities,note\n2017,May 9,Tuesday,20:00,bad,,Soup"
    assert read("a.csv", export) == [("", "May 9 2017 20:00", "Soup")]


def test_telegram_gives_each_message_to_whoever_wrote_it(read):
    sent = {"type": "message", "date": "2024-03-05T21:15:00", "from": "Ann"}
    messages = [
        sent | {"text": ["I am a ", {"type": "bold", "text": "loser"}]},
        sent | {"text": "I give up", "forwarded_from": "Bo"},
        sent | {"text": "", "photo": "a.jpg"},
    ]
    assert read("result.json", json.dumps({"name": "Bo", "messages": messages})) == [
        ("Ann", "2024-03-05 21:15", "I am a loser"),
        ("Bo", "2024-03-05 21:15", "I give up"),
    ]


def test_messenger_is_put_in_order_and_its_letters_mended(read):
    sent = {"sender_name": "Zoë".encode().decode("latin-1"), "timestamp_ms": 1709673300000}
    messages = [sent | {"content": "I’m done".encode().decode("latin-1")}, sent | {"content": "Hi"}]
    assert read("message_1.json", json.dumps({"participants": [], "messages": messages})) == [
        ("Zoë", "2024-03-05 21:15", text) for text in ("Hi", "I’m done")
    ]


@pytest.mark.parametrize("rows", [1, 2])
def test_rows_that_hold_a_list_of_messages_are_still_rows(texts, rows):
    assert texts("a.json", '{"text": "Hi", "messages": []}\n' * rows) == ["Hi"] * rows


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"format": "icodle-journal", "version": 2, "entries": []}', "version 2. Upgrade"),
        ('{"format": "icodle-journal", "version": 1, "entries": [{}]}', "the journal page.*id"),
        ('{"entries": [{"creationDate": "soon"}]}', r"Day One.*entries\[0\].creationDate"),
        ('{"entries": [\n{"creationDate": ', "line 2: not valid JSON"),
        ('{"entries": []}', "no text here"),
        ('{"chats": {"list": [{"messages": []}]}}', "for one chat"),
    ],
)
def test_a_faulty_export_names_the_cause(read, content, cause):
    with pytest.raises(IcodleError, match=cause):
        read("a.json", content)
