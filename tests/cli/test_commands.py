"""analyze, export and schema, and what the command line imports."""

import csv
import dataclasses
import io
import json
import shutil
import subprocess
import sys
from importlib.metadata import version

import pytest
from msgspec.structs import replace
from typer.testing import CliRunner

import icodle
from icodle.cli import app
from icodle.cli.formats import write_text
from icodle.data.posts.post import given_text
from icodle.errors import IcodleError
from icodle.experiments.plan import read_plan
from icodle.experiments.train import copy_experiment
from icodle.reports.wording import SUPPORT_NOTICE

HEAVY = {"tensorflow", "keras", "gensim", "sklearn", "matplotlib", "django", "dask"}


def invoke(*arguments, **options):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False, **options)
    assert result.exit_code == 0
    return result.stdout


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "entries.csv"
    path.write_text("id,text\n=7,I'm a loser.\n8,I want to die.\n9,\n")
    return path


@pytest.mark.parametrize(
    ("arguments", "status"),
    [(["--help"], 0), (["train", "wrong.yaml"], 2), (["analyze", "--text", "I'm a loser."], 0)],
)
def test_quick_commands_import_nothing_heavy(tmp_path, arguments, status):
    (tmp_path / "wrong.yaml").write_text("data: {train: corpus}\nstart_from: bundled\nsead: 1")
    command = [sys.executable, "-X", "importtime", "-m", "icodle", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == status
    assert "typer" in imported
    assert not imported & HEAVY
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize("rows", [1, 3000])
def test_a_closed_pipe_ends_quietly(tmp_path, rows):
    (tmp_path / "many.csv").write_text("text\n" + "I'm a loser.\n" * rows)
    command = [sys.executable, "-m", "icodle", "analyze", tmp_path / "many.csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_jsonl_has_a_line_for_each_row(table):
    loser, risk, empty = map(json.loads, invoke("analyze", table, "--format=jsonl").splitlines())
    assert (loser["id"], loser["label"], loser["sentences"][0]["end"]) == ("=7", "labeling", 12)
    assert (risk["risk"], risk["flagged"], risk["label"]) == (True, False, None)
    assert (empty["flagged"], empty["sentences"]) == (False, [])


def test_csv_keeps_formulas_as_text_and_gives_the_notice_and_the_words(table):
    printed = invoke("analyze", table, "--format=csv", "--explain")
    loser, risk, _ = csv.DictReader(io.StringIO(printed))
    assert (loser["id"], risk["notice"]) == ("'=7", SUPPORT_NOTICE)
    assert "loser" in loser["words"]


def test_the_terminal_shows_support_for_risk_and_no_control_codes():
    printed = invoke("analyze", "--text", "I want to die.\x1b[2J")
    assert "crisis line" in " ".join(printed.split())
    assert "\x1b" not in printed


@pytest.mark.parametrize("text", ["", "I’m a loser."])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_standard_input_reads_like_text(text, encoding):
    piped = invoke("analyze", "-", "--format=jsonl", input=text.encode(encoding))
    assert piped == invoke("analyze", "--text", text, "--format=jsonl")


def test_export_adds_the_saved_model_even_from_inside_the_folder(trained, tmp_path, monkeypatch):
    folder = shutil.copytree(trained("cnn")[1], tmp_path / "m", ignore=shutil.ignore_patterns("1"))
    monkeypatch.chdir(folder)
    copy = folder / invoke("export", "--model", ".").strip()
    assert icodle.load(copy).manifest == icodle.load(folder).manifest
    assert (copy / "1" / "saved_model.pb").is_file()
    assert (copy / "README.md").is_file()


@pytest.fixture(scope="module")
def exported(trained, tmp_path_factory):
    folder, copy = trained("cnn")[1], tmp_path_factory.mktemp("far") / "away"
    invoke("export", "--model", folder, "--out", copy, "--flag-threshold", 0, "--risk-threshold", 1)
    return folder, copy


def test_export_bakes_in_the_thresholds_and_the_card_says_so(exported):
    import tensorflow as tf

    (folder, copy), texts = exported, ["We had soup for lunch.", "I want to die."]
    before = icodle.load(folder).predict(texts)
    assert not before["flagged"][0]
    assert before["risk"][1]
    saved = tf.saved_model.load(str(copy / "1"))
    baked = saved.signatures["serving_default"](text=tf.constant(texts))
    for after in baked, icodle.load(copy).predict(texts):
        assert after["flagged"][0]
        assert not after["risk"][1]
    assert "--risk-threshold 1" in (copy / "README.md").read_text(encoding="utf-8")


def test_the_version_is_that_of_the_package():
    assert invoke("--version") == f"icodle {version('icodle')}\n"


def test_an_exported_experiment_reads_the_same_files(exported):
    folder, copy = exported
    before, after = (read_plan(each / "experiment.yaml").experiment for each in (folder, copy))
    assert after == before


def test_an_experiment_whose_base_model_has_gone_is_copied_unchanged(tmp_path):
    written = "start_from: ../gone\ndata: {train: corpus}\n"
    (tmp_path / "experiment.yaml").write_text(written)
    (new := tmp_path / "new").mkdir()
    copy_experiment(tmp_path, new, home=new)
    assert (new / "experiment.yaml").read_text() == written


def test_a_table_in_place_of_an_experiment_is_named_as_data(table):
    with pytest.raises(IcodleError, match=r"data: \{train: entries.csv\}"):
        invoke("train", table)


def test_explain_gives_words_where_every_text_has_a_label():
    model = icodle.load()
    model = dataclasses.replace(model, manifest=replace(model.manifest, has_none=False))
    write_text(model, [given_text("1", "I'm a loser.")], out := io.StringIO(), explain=True)
    assert '; from "' in out.getvalue()


def test_a_baseline_has_nothing_to_export(trained):
    with pytest.raises(IcodleError, match="only a CNN"):
        invoke("export", "--model", trained("logistic")[1])


def test_the_schema_allows_what_a_file_may_leave_out_or_shorten():
    schema = json.loads(invoke("schema"))
    assert schema["required"] == ["data"]
    train = schema["$defs"]["DataSettings"]["properties"]["train"]
    assert {each["type"] for each in train["anyOf"]} == {"array", "string"}
