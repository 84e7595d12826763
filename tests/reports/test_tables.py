import csv
import io
import re
import shutil
import subprocess
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.console import Console

from icodle.reports.tables import Table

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
    row = Table(["a"], [[text]]).latex().splitlines()[7].removesuffix(r" \\")
    assert not set(re.sub(r"\\text[a-z]+\{\}|\\[&%$#_{}]|\{[][*]\}", "", row)) - set("xab `\"'")


def test_csv_keeps_every_digit_and_runs_no_formula(tmp_path):
    Table(["a", "b", "c"], [["=1+1", -0.123456, float("nan")]]).write_csv(tmp_path / "t.csv")
    rows = list(csv.reader((tmp_path / "t.csv").read_text().splitlines()))
    assert rows[1] == ["'=1+1", "-0.123456", ""]


def test_terminal_shows_whole_cells_without_markup_or_control_codes(capsys):
    Table(["name", "f"], [["[red]\x1b[2J" + "w" * 200, 0.5]]).show()
    assert f"[red] [2J{'w' * 200}   0.500" in capsys.readouterr().out


@given(st.integers(40, 150))
def test_a_narrow_terminal_gets_every_figure_whole_beside_its_rows_name(width):
    figures = [number / 1000 for number in range(100, 112)]
    table = Table(["model", *(f"measure {n}" for n in range(12))], [["first " * 9, *figures]])
    console = Console(file=io.StringIO(), width=width)
    console.print(*table.blocks(width))
    lines = [line for line in console.file.getvalue().splitlines() if "0." in line]
    assert all(line.startswith("first") for line in lines)
    assert re.findall(r"0\.\d+", " ".join(lines)) == [f"{each:.3f}" for each in figures]


def test_only_columns_with_nothing_in_them_are_dropped():
    table = Table(["zero", "none", "blank", "some"], [[0, None, "", None], [0, None, "", "x"]])
    assert table.without_empty_columns() == Table(["zero", "some"], [[0, None], [0, "x"]])


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_and_fits_the_page(tmp_path):
    row = ["[a] & b_c % #1 {$} ~^\\ <|>", None, -0.5, *["0.500 (-0.100, 0.900)"] * 9]
    table = Table(["*"] * len(row), [row, row], "95% of them.", best=1)
    start = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
    (tmp_path / "t.tex").write_text(start + table.latex() + r"\end{document}", encoding="utf-8")
    command = ["pdflatex", "-draftmode", "-interaction=nonstopmode", "t.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    assert b"Overfull" not in done.stdout


def test_a_caveat_stands_beside_its_table_in_every_form(capsys):
    table = Table(["F1"], [[0.9]], caveats=["The rows leak."])
    table.show()
    forms = capsys.readouterr().out, table.markdown(), table.latex()
    assert all("The rows leak." in each for each in forms)


def test_a_long_latex_table_is_split_so_that_no_row_runs_off_the_page():
    parts = Table(["n"], [[f"row{i}"] for i in range(70)], best=69).latex().split(r"\clearpage")
    assert [part.count("row") for part in parts] == [32, 32, 6]
    assert r"\textbf{row69}" in parts[-1]
