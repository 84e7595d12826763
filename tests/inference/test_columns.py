"""Commands read a table by the headings that their model was trained with."""

import csv
import json

import pytest
from small_models import ROWS
from typer.testing import CliRunner

import icodle
from icodle.cli import app
from icodle.data.spreadsheets import write_csv


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("columns")
    rows = [(text, label.replace("none", "fine"), n % 4) for n, (text, label) in enumerate(ROWS)]
    write_csv(home / "own.csv", ["My words", "Verdict", "Who"], rows)
    write_csv(home / "usual.csv", ["text", "label"], ROWS)
    data = dict.fromkeys(["train", "dev", "test"], "own.csv")
    data |= {"text": "My words", "labels": "Verdict", "group": "Who", "none": "fine"}
    (home / "a.yaml").write_text(json.dumps({"data": data, "model": {"type": "logistic", "c": 1}}))
    icodle.train(home / "a.yaml", home / "model")
    return home


def command(home, *words):
    result = CliRunner().invoke(app, [*map(str, words), "--model", str(home / "model")])
    assert result.exit_code == 0, result.exception
    return result.stdout


@pytest.mark.parametrize("name", ["own.csv", "usual.csv"])
def test_analyze_and_evaluate_take_the_training_headings_or_the_usual_ones(home, tmp_path, name):
    lines = command(home, "analyze", home / name, "--format", "csv").splitlines()
    assert [row["text"] for row in csv.DictReader(lines)] == [text for text, _ in ROWS]
    command(home, "evaluate", home / name, "--out", tmp_path)
    metrics = json.loads((tmp_path / "metrics.json").read_bytes())
    assert metrics["test"]["classes"]["none"]["rows"] == 5


def test_trends_takes_the_training_headings_for_text_and_writer(home, tmp_path):
    command(home, "trends", home / "own.csv", "--out", tmp_path)
    assert len((tmp_path / "prevalence.csv").read_bytes().splitlines()) == 1 + 4


def test_a_journal_that_starts_with_the_headings_words_is_still_one_text(home, tmp_path):
    (tmp_path / "day.txt").write_text("My words\nWe had soup.\nI slept.")
    assert (
        len(command(home, "analyze", tmp_path / "day.txt", "--format", "jsonl").splitlines()) == 1
    )
