"""The rule for output: only icodle's own files are replaced, and whole or not at all."""

import json
import shutil
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

from icodle.errors import IcodleError
from icodle.files import read_files, sha256, write_files
from icodle.output.folder import Output

RELEASED = Path(__file__).with_name("released")
"""Results of icodle 0.1, with pages, figures and tables cut short."""
OLD = {"report.html": b"old", "same.csv": b"same", "figures/deep/old.png": b"old"}
NEW = {"report.html": b"new", "same.csv": b"same", "1/new.pb": b"new"}
MINE = {"notes.txt": b"mine", "figures/mine.png": b"mine"}

# Writes NEW, and dies without unwinding at the given move of a file, or at 0, before any.
KILLED = f"""
import itertools, os, sys
from pathlib import Path
from icodle.files import write_files
from icodle.output.folder import Output

moves, last = itertools.count(1), int(sys.argv[2])
sys.addaudithook(lambda event, _: event == "os.rename" and next(moves) == last and os._exit(9))
with Output(Path(sys.argv[1]), "trends").writing() as new:
    write_files(new, {NEW})
    last or os._exit(9)
"""


def write(folder, files, kind="trends"):
    with Output(folder, kind).writing() as new:
        write_files(new, files)


def tree(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture
def out(tmp_path):
    write(tmp_path / "out", OLD)
    write_files(tmp_path / "out", MINE)
    return tmp_path / "out"


def test_earlier_files_go_and_the_users_stay(out):
    write(out, NEW)
    assert read_files(out) == NEW | MINE
    assert not (out / "figures/deep").exists()
    assert [path.name for path in out.glob(".*")] == [".icodle-trends.json"]


@pytest.mark.parametrize(
    ("name", "why"), [("1/new.pb", "did not write it"), ("figures/deep/old.png", "edited")]
)
def test_a_file_that_the_user_wrote_or_edited_stops_the_write(out, name, why):
    write_files(out, {name: b"mine"})
    before = tree(out)
    with pytest.raises(IcodleError, match=f"{name}: .*{why}"):
        write(out, NEW)
    assert tree(out) == before


def test_one_command_does_not_replace_anothers_report(out):
    with pytest.raises(IcodleError, match=r"report\.html"):
        write(out, NEW, "evaluate")


@pytest.mark.parametrize("name", ["../diary.txt", "link/diary.txt", "{}/diary.txt"])
def test_a_record_cannot_reach_outside_its_folder(out, name):
    (diary := out.parent / "diary.txt").write_text("mine")
    (out / "link").symlink_to(out.parent)
    record = {"files": {name.format(out.parent): sha256(diary)}}
    (out / ".icodle-trends.json").write_text(json.dumps(record))
    with pytest.raises(IcodleError):
        write(out, {"new.csv": b""})
    assert diary.exists()


@pytest.mark.parametrize("failing", range(8))
def test_a_move_that_fails_leaves_the_folder_as_it_was(out, monkeypatch, failing):
    def rename(path, target, real=Path.rename):
        if next(moves) == failing:
            raise PermissionError(
                13, "The file is open in another program", str(path), None, target
            )
        return real(path, target)

    before, moves = tree(out), count()
    monkeypatch.setattr(Path, "rename", rename)
    with pytest.raises(IcodleError, match="open in another program"):
        write(out, NEW)
    assert tree(out) == before


@pytest.mark.parametrize("move", [0, 3, 7])
def test_a_killed_write_mixes_no_files_and_is_undone_by_the_next_command(out, move):
    before = tree(out)
    assert subprocess.run([sys.executable, "-c", KILLED, out, str(move)]).returncode == 9
    assert not {b"old", b"new"} <= set(read_files(out).values())
    Output(out, "trends").check()
    assert tree(out) == before


def test_a_killed_first_write_leaves_no_folder_and_its_staging_is_cleared(tmp_path):
    assert subprocess.run([sys.executable, "-c", KILLED, tmp_path / "out", "0"]).returncode == 9
    assert not (tmp_path / "out").exists()
    write(tmp_path / "other", NEW)
    assert list(tmp_path.iterdir()) == [tmp_path / "other"]


def test_the_staging_of_a_write_in_progress_is_left_alone(tmp_path):
    with Output(tmp_path / "slow", "trends").writing() as new:
        write_files(new, OLD)
        write(tmp_path / "quick", NEW)
    assert read_files(tmp_path / "slow") == OLD


@pytest.mark.parametrize("kind", ["model", "evaluate", "trends", "compare", "tune"])
def test_a_released_folder_is_recognised_file_by_file(tmp_path, kind):
    shutil.copytree(RELEASED / kind, tmp_path, dirs_exist_ok=True)
    mine = MINE | {"figures/plot.png": (RELEASED / "compare/figures/roc.png").read_bytes()}
    if kind == "model":
        shutil.copytree(RELEASED.parents[1] / "format_1/cnn", tmp_path, dirs_exist_ok=True)
        write_files(tmp_path, {"1/saved_model.pb": b"", "1/variables/variables.index": b""})
        (tmp_path / "1/assets").mkdir()
    released = read_files(tmp_path)
    for name, content in released.items():
        if not name.startswith("1/"):
            (tmp_path / name).write_text("mine")
            with pytest.raises(IcodleError, match="would be overwritten"):
                Output(tmp_path, kind).check(released)
            (tmp_path / name).write_bytes(content)
    write_files(tmp_path, mine)
    write(tmp_path, {"report.html": b"new"}, kind)
    assert read_files(tmp_path) == mine | {"report.html": b"new"}
    assert not (tmp_path / "1").exists()
