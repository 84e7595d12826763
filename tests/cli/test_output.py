"""What the commands write, and what they leave alone."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import requests
from search_data import write_experiment
from typer.testing import CliRunner

import icodle
from icodle.cli import app
from icodle.errors import IcodleError
from icodle.experiments.inputs import files_in
from icodle.files import read_files, write_files

DIARY = b"date,user,text,label\n2024-01-05,ann,I'm a loser.,labeling\n2024-02-05,bo,Hello.,none\n"
TESTS = Path(__file__).parents[1]


def run(command):
    return CliRunner().invoke(app, command.split(), catch_exceptions=False).stdout.splitlines()[-1]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("diary.csv").write_bytes(DIARY)


def test_overwrite_keeps_the_users_files_in_a_model_folder():
    model = shutil.copytree(TESTS / "format_1/cnn", Path("m"))
    write_experiment(model)
    write_files(model, {"notes.md": b"mine", ".git/HEAD": b"mine"})
    mine = {name: (model / name).read_bytes() for name in ("notes.md", ".git/HEAD", "rows.csv")}
    run("train m/search.yaml --out m --overwrite")
    assert icodle.load(model).manifest.name == "search"
    assert {name: (model / name).read_bytes() for name in mine} == mine
    assert not (model / "network.onnx").exists()


def test_a_cluster_is_sent_none_of_the_users_files_in_a_model_folder():
    model = shutil.copytree(TESTS / "format_1/cnn", Path("m").absolute())
    (model / "diary.csv").write_bytes(DIARY)
    write_files(Path("worker"), {name: path.read_bytes() for name, path in files_in(model).items()})
    assert icodle.load("worker/m").labels
    assert not Path("worker/m/diary.csv").exists()


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("evaluate diary.csv --out out", "metrics.json"),
        ("trends diary.csv --out out", "prevalence.csv"),
        ("compare search.yaml --out out", "results.csv"),
        ("tune search.yaml --out out", "best.yaml"),
        ("tune search.yaml --out out", "model/mine.txt"),
        ("export --out out --overwrite", "icodle.json"),
        ("data label diary.csv --out out", "audit.csv"),
        ("data generate --out out/rows.csv", "rows.csv"),
        ("embeddings train diary.csv --min-count 1 --out out/notes.txt --overwrite", "notes.txt"),
    ],
)
def test_a_usual_name_does_not_make_a_file_icodles(command, name):
    write_experiment(Path(), compare={"seed": [1]}, tune={"model.alpha": [1]})
    mine = dict.fromkeys([name, "runs/mine.txt", "finished-runs/mine.txt"], b"mine")
    write_files(Path("out"), mine)
    with pytest.raises(IcodleError, match="--out"):
        run(command)
    assert read_files(Path("out")) == mine


def test_two_clients_trends_are_both_kept_and_each_says_whose_it_is():
    entry = b"I'm a loser."
    write_files(
        Path("clients"), {f"{who}/journal/2024-01-05.md": entry for who in ("maria", "omar")}
    )
    folders = [run(f"trends clients/{who}/journal") for who in ("maria", "omar", "maria")]
    assert [Path(each).name for each in folders] == [
        "trends-journal",
        "trends-journal-omar",
        "trends-journal",
    ]
    for who, folder in zip(("maria", "omar"), folders, strict=False):
        page = Path(folder, "report.html").read_text(encoding="utf-8")
        assert f"<h1>Trends: clients/{who}/journal</h1>" in page


def test_a_released_report_is_replaced_only_by_one_of_the_same_file():
    shutil.copytree(TESTS / "output/released/trends", "results/trends-diary")
    assert Path(run("trends diary.csv --person bo")).name == "trends-diary-bo"
    assert Path(run("trends diary.csv")).name == "trends-diary"
    assert not Path("results/trends-diary/prevalence-by-group.csv").exists()


def test_a_report_that_cannot_be_written_leaves_no_new_tables(monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    before = read_files(Path(run("trends diary.csv --out out")))
    monkeypatch.setattr("icodle.trends.run.write", full_disk)
    with pytest.raises(IcodleError, match="No space"):
        run("trends diary.csv --person bo --out out")
    assert read_files(Path("out")) == before


@pytest.mark.parametrize(
    "command", ["analyze diary.csv", "evaluate diary.csv", "data label diary.csv --confidence 0"]
)
def test_the_bundled_model_can_be_named(command):
    assert run(f"{command} --model bundled")


def test_a_run_that_fails_writes_no_page():
    Path("rows.jsonl").write_text('{"text": "Hello."}\n{"text": \n')
    result = CliRunner().invoke(app, ["analyze", "rows.jsonl", "--format", "html"])
    assert isinstance(result.exception, IcodleError)
    assert not result.stdout


SESSION = """
import sys
from icodle.cli import app

def offline(event, details):
    if event in ("socket.connect", "socket.sendto"):
        raise SystemExit(f"{event} {details}")

sys.addaudithook(offline)
for command in sys.argv[1:]:
    app(command.split(), standalone_mode=False)
"""


def test_a_new_home_folder_gains_only_the_cache_and_libraries_settings(tmp_path):
    (home := tmp_path / "home").mkdir()
    # A model of the forms has the risk detector, so compare's worker starts ONNX Runtime too.
    run("data generate --rows 150 --out rows.csv")
    data = {"train": "rows.csv", "keep": ["none", "labeling"], "split_by": "row"}
    model = {"type": "logistic", "features": "tfidf"}
    write_experiment(Path(), data=data, model=model, compare={"seed": [1]})
    commands = ["analyze diary.csv", "train search.yaml", "compare search.yaml", "serve --port 0"]
    variables = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
    with subprocess.Popen(
        [sys.executable, "-c", SESSION, *commands],
        env=variables | {"HOME": str(home)},
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            url = next(line.strip() for line in process.stdout if line.startswith("http://"))
            assert requests.post(f"{url}v1/analyze", json={"text": "I'm a loser."}).ok
        finally:
            process.terminate()
    left = [path.relative_to(home) for path in home.rglob("*") if path.is_file()]
    assert not [path for path in left if not {"icodle", "matplotlib", ".keras"} & {*path.parts}]
