"""`analyze` and `trends` find the same posts in a file."""

import csv
import io
import json

import pytest
from typer.testing import CliRunner

from icodle.cli import app
from icodle.data.people import read_histories, split_posts
from icodle.data.posts.folders import list_folder
from icodle.errors import IcodleError
from icodle.files import write_files
from icodle.trends.metadata import Request, read_metadata

SESSION = b"THERAPIST: Any thoughts of suicide?\nCLIENT: No.\n"


def run(*words):
    done = CliRunner().invoke(app, [*map(str, words), "--model", "fast"], catch_exceptions=False)
    return done.stdout


def test_both_commands_read_a_folder_of_every_kind_but_not_their_own_results(tmp_path, docx):
    files = {
        "2024-03-01 rain.docx": docx("One."),
        "_chat.txt": b"2024-03-02, 21:15 - Ann: Two.",
        "b.html": b"<h1>3 March 2024</h1><p>Three.",
        "c.json": b'{"entries": [{"creationDate": "2024-03-04T10:00:00Z", "text": "Four."}]}',
        "d/e.md": b"---\ndate: 2024-03-05\n---\n**Five.** We had _soup_.",
        "budget.csv": b"item,cost\nsoup,3\n",
        "photo.jpg": b"\xff\xd8",
    }
    write_files(tmp_path, files)
    run("trends", tmp_path, "--out", tmp_path / "results")
    for kind in ("html", "csv", "jsonl"):
        (tmp_path / f"out.{kind}").write_bytes(run("analyze", tmp_path, "--format", kind).encode())
    rows = [*csv.DictReader(io.StringIO(run("analyze", tmp_path, "--format", "csv")))]
    texts = ["One.", "Two.", "Three.", "Four.", "Five. We had soup."]
    assert [row["text"] for row in rows] == [*read_metadata(Request(source=tmp_path)).texts()]
    assert [(row["text"], row["speaker"], row["date"][:10]) for row in rows] == [
        (text, "Ann" * (day == 2), f"2024-03-0{day}") for day, text in enumerate(texts, 1)
    ]
    assert {"budget.csv", "photo.jpg"} <= {path.name for path in list_folder(tmp_path).others}
    lines = [*map(json.loads, (tmp_path / "out.jsonl").read_bytes().splitlines())]
    assert (lines[1]["id"], lines[1]["speaker"]) == ("_chat.txt:1", "Ann")
    assert [texts[4][s["start"] : s["end"]] for s in lines[4]["sentences"]] == [
        s["text"] for s in lines[4]["sentences"]
    ]


def test_a_plain_text_is_read_as_it_is_so_that_offsets_hold_in_the_file(texts):
    text = "\r\n  # I am a **loser**.\r\n"
    assert texts("a.txt", text) == [text]


def test_the_terminal_and_the_page_say_who_spoke_and_when(write):
    path = write("2024-03-05.txt", SESSION)
    for kind in ("text", "html"):
        assert "turn 2 · CLIENT · 2024-03-05" in run("analyze", path, "--format", kind)


def test_trends_never_merges_a_therapist_with_a_client(tmp_path, write):
    write_files(tmp_path / "all", {"maria/1.txt": SESSION, "omar/1.txt": SESSION})
    together = read_metadata(Request(source=tmp_path / "all"))
    assert (together.people, together.shared_speakers) == (["THERAPIST", "CLIENT"], 2)
    apart = read_metadata(Request(source=tmp_path / "all", user="folder", person="omar: client"))
    assert (apart.people, [*apart.texts()]) == (["omar: CLIENT"], ["No."])
    table = write("a.csv", "client,speaker,utterance\n7,T,Well?\n7,C,No.\n")
    assert read_metadata(Request(source=table)).people == ["7: T", "7: C"]


def test_a_model_of_people_gets_each_speakers_own_turns(write):
    histories = dict(read_histories(write("a.txt", SESSION * 2)))
    assert split_posts(histories["CLIENT"]) == ["No.", "No."]


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("a.PDF", b"%PDF-1.7", "a PDF.*pdftotext"),
        ("a.txt", b"%PDF-1.7", "a PDF"),
        ("a.rtf", b"{\\rtf1 Soup}", "an RTF file.*save it as .docx"),
        ("a.pages", b"PK\x03\x04", "Pages.*Export To"),
        ("a.doc", b"\xd0\xcf\x11\xe0", "old Word file"),
        ("a.docx", b"\xd0\xcf\x11\xe0", "password"),
        ("a.zip", b"PK\x03\x04", "Unzip"),
        ("a.org", b"* Monday\nSoup.", r"\.org files.*\.txt"),
        ("a.html", b'<div class="message default clearfix">', "Telegram.*JSON"),
    ],
)
def test_another_format_is_named_with_the_way_to_convert_it(texts, name, content, advice):
    with pytest.raises(IcodleError, match=advice):
        texts(name, content)


def test_a_folder_of_pdfs_gets_the_same_advice(write, tmp_path):
    write("a.pdf", b"%PDF-1.7")
    with pytest.raises(IcodleError, match="pdftotext"):
        list_folder(tmp_path)
