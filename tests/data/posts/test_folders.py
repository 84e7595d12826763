import polars as pl
import pytest

from icodle.data.posts.reading import read_posts
from icodle.errors import IcodleError


def test_tables_are_read_by_name_and_bookkeeping_and_empty_files_are_not(tmp_path):
    (tmp_path / "year=1").mkdir()
    pl.DataFrame({"text": ["c", "d"]}).write_parquet(tmp_path / "year=1" / "part.parquet")
    (tmp_path / "a.CSV").write_text("id,text\n7,a\n,b\n")
    for name in ("_metadata.csv", ".a.csv", "README.md"):
        (tmp_path / name).write_text("text\nno\n")
    (tmp_path / "out.csv").touch()
    posts = read_posts(tmp_path)
    (tmp_path / "out.csv").write_text("text\nour own output\n")
    assert [(post.id, post.text) for post in posts] == [
        *[("7", "a"), ("a.CSV:3", "b")],
        *[("year=1/part.parquet:1", "c"), ("year=1/part.parquet:2", "d")],
    ]


def test_a_folder_with_no_table_is_refused(tmp_path):
    with pytest.raises(IcodleError, match=r"no \.csv"):
        read_posts(tmp_path)
