import shutil
from pathlib import Path

import pytest

from icodle.data.dataset import Dataset
from icodle.data.labels import LabelSet
from icodle.errors import IcodleError
from icodle.experiments.comparison.combinations import combinations
from icodle.experiments.identity import run_key
from icodle.experiments.plan import read_plan
from icodle.files import BUNDLED

SHIPPED = sorted((Path(__file__).parents[3] / "experiments").glob("*.yaml"))


@pytest.fixture
def rows(tmp_path):
    def read(text, data=""):
        (tmp_path / "e.yaml").write_text(f"data: {{train: rows.csv, {data}}}\n{text}")
        return combinations(read_plan(tmp_path / "e.yaml"))

    return read


def keys(row, content="one"):
    dataset = Dataset(LabelSet(("a", "b"), False), [], [], [], 0, {"train/0/rows.csv": content})
    return {run_key(plan.experiment, dataset) for folds in row.plans for plan in folds}


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.name)
def test_shipped_experiments_are_valid_and_name_each_row_apart(path):
    names = [row.name for row in combinations(read_plan(path))]
    assert len(set(names)) == len(names) > 2


def test_sections_are_named_by_what_differs_and_keep_what_is_written(rows):
    found = rows(
        "model: {filters: 7}\ncompare:\n  model: [{type: cnn, dropout: 0.1, hidden: 4},"
        " {type: lstm, dropout: 0.1}]\n  embedding: [{source: ../v/a.txt, trainable: false}]"
    )
    assert [row.name for row in found[:2]] == ["cnn hidden=4, a.txt", "lstm, a.txt"]
    assert found[0].first.experiment.model.filters == 7


def test_files_of_one_name_are_told_apart(rows):
    found = rows("compare: {embedding.source: [a/v.txt, b/v.txt]}")
    assert [row.name for row in found[:2]] == ["a/v.txt", "b/v.txt"]


def test_seeds_and_folds_make_one_row(rows):
    row, _, _ = rows("compare: {seed: [1, 2, 2]}", "folds: 3")
    runs = [[(p.experiment.seed, p.experiment.data.fold) for p in each] for each in row.plans]
    assert runs == [[(seed, fold) for fold in range(3)] for seed in (1, 2)]


@pytest.mark.parametrize(
    ("block", "message"),
    [
        ("model.type: [cnn, lsmt]", 'line 3: model.type: .*Did you mean "lstm"'),
        ("model.filtres: [1]", "line 3: model.filtres: unknown key"),
        ("seed: [1, -1]", "seed: input should be"),
        ("data.fold: [0, 1]", "less than folds"),
        (f"seed: {[*range(99)]}\n  model.filters: {[*range(1, 99)]}", "the limit is 5,000"),
    ],
)
def test_every_combination_is_checked(rows, block, message):
    with pytest.raises(IcodleError, match=message):
        rows(f"compare:\n  {block}")


def test_settings_that_a_model_never_reads_do_not_make_new_runs(rows):
    block = "compare: {embedding.source: [random, corpus], seed: [1, 2]}"
    runs = {
        model: len(set().union(*map(keys, rows(f"model: {{type: {model}}}\n{block}")[:2])))
        for model in ("logistic, features: tfidf", "logistic", "forest, features: tfidf", "cnn")
    }
    assert list(runs.values()) == [1, 2, 2, 4]


def test_changed_data_or_vectors_make_a_new_run(rows, tmp_path):
    (tmp_path / "v.txt").write_text("a 1 2\n")
    row = rows("embedding: {source: v.txt}")[0]
    before = keys(row)
    assert keys(row) == before != keys(row, content="two")
    (tmp_path / "v.txt").write_text("a 1 2\nb 3 4\n")
    assert keys(row) != before


def test_a_change_to_the_model_that_a_teacher_starts_from_makes_a_new_run(rows, tmp_path):
    manifest = shutil.copytree(BUNDLED, tmp_path / "base") / "icodle.json"
    row = rows("distillation: {teacher: {start_from: base}}")[0]
    before = keys(row)
    manifest.write_bytes(manifest.read_bytes() + b"\n")
    assert keys(row) != before


@pytest.mark.parametrize(
    ("model", "changes"),
    [("history", True), ("holographic, distortions: true", True), ("holographic", False)],
)
def test_a_new_bundled_model_makes_new_runs_of_those_that_use_it(
    rows, tmp_path, monkeypatch, model, changes
):
    row = rows(f"model: {{type: {model}}}")[0]
    before = keys(row)
    (tmp_path / "icodle.json").write_text("{}")
    monkeypatch.setattr("icodle.inference.folder.BUNDLED", tmp_path)
    assert (keys(row) != before) == changes
