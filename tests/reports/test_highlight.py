import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook
from typer.testing import CliRunner

import icodle
from icodle.cli import app
from icodle.forms import FORMS
from icodle.inference.analysis import Analysis
from icodle.inference.reader import bundled_reader
from icodle.judgements import Sentence, Word
from icodle.reports.highlight import highlight, passage
from icodle.reports.marks import marks_of
from icodle.reports.wording import SUPPORT_NOTICE, UNREADABLE


def analysis_of(text, *candidates, labels=FORMS, words=None, **changes):
    """An analysis with the same verdict on the text and on every sentence."""
    verdict = {
        "score": 0.9,
        "flagged": bool(candidates),
        "label": candidates[0] if candidates else None,
        "risk": False,
        "readable": True,
        "candidates": list(candidates),
        "probabilities": dict.fromkeys(labels, 0.1),
    } | changes
    sentences = [
        Sentence(**verdict, start=start, end=end, text=text[start:end], words=words)
        for start, end in zip(*bundled_reader().read([text]).spans(), strict=True)
    ]
    return Analysis(**verdict, id="1", sentences=sentences)


def tags(markup):
    return re.findall('<span class="icodle-tag">(.*?)</span>', markup)


@given(st.lists(st.sampled_from(["😀", "<b>", "&amp;", '"', ". ", "\n", " ", "I fail"])))
def test_highlighting_keeps_every_character_as_text(pieces):
    text = "".join(pieces)
    marked = str(highlight(text, marks_of(analysis_of(text, "labeling"))))
    bare = re.sub('<mark [^>]*>|<span class="icodle-tag">Labeling</span></mark>', "", marked)
    assert "<" not in bare
    assert html.unescape(bare) == text


def test_a_mark_names_each_of_its_forms():
    marked = passage(analysis_of("I fail.", "labeling", "magnification"))
    assert tags(marked) == ["Labeling and Magnification"]


def test_other_labels_are_offered_as_rivals():
    marked = passage(analysis_of("It is late.", "post", "billing", labels=["post", "billing"]))
    assert tags(marked) == ["post or billing"]


def test_an_unsure_mark_says_so_and_takes_no_forms_colour():
    marked = passage(analysis_of("I fail.", "labeling", "magnification", label=None))
    assert tags(marked) == ["Unsure which: Labeling or Magnification"]
    assert "icodle-tone" not in marked


def test_a_risk_sentence_brings_the_notice_and_no_form():
    marked = passage(analysis_of("I want to die.", risk=True))
    assert SUPPORT_NOTICE in marked
    assert tags(marked) == ["See the note on support"]


def test_unreadable_text_is_not_passed_as_fine():
    marked = passage(analysis_of("Ich bin ein Versager.", readable=False))
    assert UNREADABLE in marked
    assert tags(marked) == ["Could not be read"]


def test_the_words_behind_a_verdict_are_bold():
    words = [Word(9, 14, "loser", 0.7), Word(3, 6, "I'm", 0.3)]
    marked = passage(analysis_of("   I'm a loser.", "labeling", words=words))
    assert "<b>I&#39;m</b> a <b>loser</b>." in marked


def test_a_users_own_label_stays_text():
    shown = analysis_of("Hello.", "<img>", labels=["<img>", "b"])._repr_html_()
    assert "&lt;img&gt;" in shown
    assert "<img>" not in shown


@pytest.mark.parametrize("text", ["I'm a loser.", "I'm a loser <script>alert(1)</script>."])
def test_the_command_and_the_notebook_show_the_same_marks(cli, text):
    page = cli("analyze", "--text", text, "--format", "html").stdout
    analysis = icodle.load().analyze(text)
    assert passage(analysis) in page
    assert passage(analysis) in analysis._repr_html_()
    assert "<script" not in page


def page_of(path):
    done = CliRunner().invoke(app, ["analyze", str(path), "--format", "html"])
    return html.unescape(done.stdout)


def test_a_heading_gives_the_file_sheet_row_id_writer_and_date(tmp_path):
    book = Workbook()
    for sheet in (book.active, book.create_sheet("April")):
        sheet.append(["ID", "Client", "Date", "Text"])
        sheet.append([7, "Ann <Lee>", "2024-04-05", "We had soup."])
        sheet.append([None, None, None, "It rained."])
    book.save(tmp_path / "notes.xlsx")
    assert re.findall("<h2>(.*)</h2>", page_of(tmp_path / "notes.xlsx"))[2:] == [
        "notes.xlsx, sheet April, row 2 · id 7 · Ann <Lee> · 2024-04-05",
        "notes.xlsx, sheet April, row 3",
    ]


def test_a_folders_page_says_which_files_were_left_out(tmp_path):
    for name in ("a.csv", "b.pdf"):
        (tmp_path / name).write_text("text\nWe had soup.\n")
    page = page_of(tmp_path)
    assert "left out: 1, such as b.pdf." in page and "<h2>a.csv, row 2</h2>" in page
