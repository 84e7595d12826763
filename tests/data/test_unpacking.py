import io
import zipfile

import openpyxl
import polars as pl
import pytest

from icodle.data import unpacking
from icodle.data.tables import read_table
from icodle.errors import IcodleError


def workbook(path, cells, value):
    """A sheet whose cells at these places all refer to one stored value."""
    book = openpyxl.Workbook()
    for place in cells:
        book.active[place] = 0
    book.active["A1"] = "text"
    book.save(file := io.BytesIO())
    old = zipfile.ZipFile(file)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new:
        for name in set(old.namelist()) - {"xl/sharedStrings.xml"}:
            new.writestr(name, old.read(name).replace(b't="n"', b't="s"'))
        new.writestr("xl/sharedStrings.xml", f"<sst><si><t>{value}</t></si></sst>")
    return path


@pytest.fixture(autouse=True)
def lower_limit(monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_BYTES", 200_000_000)


def test_a_workbook_that_repeats_a_long_value_is_refused(tmp_path):
    path = workbook(tmp_path / "a.xlsx", [f"A{row}" for row in range(2, 600)], "a" * 1_000_000)
    with pytest.raises(IcodleError, match="long value in many cells"):
        next(read_table(path))


def test_a_workbook_whose_xml_is_past_the_limit_is_refused_unread(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "a.xlsx", "w") as archive:
        archive.writestr("xl/sharedStrings.xml", "")
        archive.getinfo("xl/sharedStrings.xml").file_size = 10**9
    with pytest.raises(IcodleError, match="which is the limit"):
        next(read_table(path))


def test_a_workbook_with_a_cell_far_from_the_rest_is_refused(tmp_path):
    with pytest.raises(IcodleError, match="stray cell"):
        next(read_table(workbook(tmp_path / "a.xlsx", ["A2", "CA1000000"], "a")))


@pytest.mark.parametrize(
    ("length", "rows", "kind"),
    [(100_000, 3_000, pl.String), (100_000, 3_000, pl.Categorical), (1, 2_000_000, pl.String)],
)
def test_a_parquet_file_that_repeats_a_value_is_refused(tmp_path, length, rows, kind):
    pl.select(text=pl.repeat("a" * length, rows, dtype=kind)).write_parquet(tmp_path / "a.parquet")
    with pytest.raises(IcodleError, match="which is the limit"):
        next(read_table(tmp_path / "a.parquet"))


def test_a_reader_that_dies_on_a_damaged_file_gives_a_message(write, monkeypatch):
    monkeypatch.setattr(unpacking, "_SCRIPT", write("dies.py", "import os; os._exit(134)"))
    pl.DataFrame({"text": ["a"]}).write_parquet(path := write("a.parquet", ""))
    with pytest.raises(IcodleError, match=r"not a readable Parquet file \(it is damaged"):
        next(read_table(path))
