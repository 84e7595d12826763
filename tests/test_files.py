import json

import pytest

from icodle import files


def test_an_interrupted_write_keeps_the_old_file_and_leaves_nothing(tmp_path):
    (target := tmp_path / "a").write_text("old")
    with pytest.raises(KeyboardInterrupt), files.staged(target) as new:
        new.write_text("new")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_staged_folder_never_replaces_one_that_is_filled(tmp_path):
    (tmp_path / "a/old").mkdir(parents=True)
    with files.staged(tmp_path / "a") as new:
        (new / "new").mkdir(parents=True)
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a", "old"]


def test_nan_is_written_as_null(tmp_path):
    files.write_json(tmp_path / "a.json", [float("nan")])
    assert json.loads((tmp_path / "a.json").read_text()) == [None]
