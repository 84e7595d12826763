import csv
import re
from html.parser import HTMLParser

from hypothesis import given
from hypothesis import strategies as st

from icodle.evaluation.tables import Table

awkward = st.text("ab|\\&%$#_{}[]*<>~^`\"'\n", min_size=1).map(lambda text: f"x{text}x")


class Cells(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts += [data] if data.strip() else []


@given(awkward)
def test_html_cells_stay_text(text):
    cells = Cells(Table([text], [[f"<b>{text}"]]).html())
    one_line = " ".join(text.split())
    assert cells.texts == [one_line, f"<b>{one_line}"]
    assert "b" not in cells.tags


@given(awkward)
def test_markdown_cells_keep_their_column_and_text(text):
    row = Table(["a", "b"], [[text, 1]]).markdown().splitlines()[2]
    first, second = re.findall(r"((?:\\.|[^|\\])+)\|", row)
    assert (re.sub(r"\\(.)", r"\1", first.strip()), second) == (" ".join(text.split()), " 1 ")


@given(awkward)
def test_latex_cells_hold_no_live_special_character(text):
    row = Table(["a"], [[text]]).latex().splitlines()[6].removesuffix(r" \\")
    assert not set(re.sub(r"\\text[a-z]+\{\}|\\[&%$#_{}]|\{[][*]\}", "", row)) - set("xab `\"'")


def test_csv_keeps_every_digit_and_runs_no_formula(tmp_path):
    Table(["a", "b", "c"], [["=1+1", -0.123456, float("nan")]]).write_csv(tmp_path / "t.csv")
    rows = list(csv.reader((tmp_path / "t.csv").read_text().splitlines()))
    assert rows[1] == ["'=1+1", "-0.123456", ""]


def test_terminal_shows_whole_cells_without_markup_or_control_codes(capsys):
    Table(["name", "f"], [["[red]\x1b[2J" + "w" * 200, 0.5]]).show()
    assert f"[red] [2J{'w' * 200}   0.500" in capsys.readouterr().out
