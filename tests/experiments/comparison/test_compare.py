import csv
import json
import random
import shutil
from dataclasses import replace

import pytest

from icodle import train
from icodle.errors import IcodleError
from icodle.experiments.compare import compare
from icodle.experiments.comparison import tables
from icodle.experiments.comparison.combinations import combinations
from icodle.experiments.comparison.leaderboards import rank
from icodle.experiments.comparison.runs import run_all
from icodle.experiments.plan import read_plan

EXPERIMENT = """
data: {train: rows.csv, test_share: 0.3, dev_share: 0.2}
compare:
  embedding.source: [random, missing.txt]
  model: [{type: logistic}, {type: naive_bayes, features: counts}]
  seed: [1, 2]
"""


@pytest.fixture(scope="module")
def compared(tmp_path_factory, cli):
    folder, rng = tmp_path_factory.mktemp("compare"), random.Random(0)
    lines = ["text,label,author"]
    for row in range(200):
        label = rng.choices(["rain", "sun", "none"], [2, 2, 3])[0]
        cue = label if rng.random() < 0.85 else "rain"
        words = [f"{cue}y", *(f"word{rng.randrange(60)}" for _ in range(6))]
        lines.append(f"{' '.join(words)},{label},writer{row // 2}")
    (folder / "rows.csv").write_text("\n".join(lines))
    (folder / "weather.yaml").write_text(EXPERIMENT)
    done = cli("compare", "weather.yaml", cwd=folder)
    assert done.returncode == 0, done.stderr
    with (folder / "results/weather/results.csv").open() as file:
        return folder, done, {row["name"]: row for row in csv.DictReader(file)}


def test_each_combination_has_a_row_and_a_failure_stops_no_other(compared):
    _, done, rows = compared
    assert {name: row["status"] for name, row in rows.items()} == {
        "random, logistic": "ok",
        "random, naive_bayes features=counts": "ok",
        "missing.txt, logistic": "failed",
        "missing.txt, naive_bayes features=counts": "ok",
        "TF-IDF baseline": "ok",
        "majority baseline": "ok",
    }
    assert "no such file" in rows["missing.txt, logistic"]["error"]
    assert "6 rows need 5 runs" in done.stderr
    assert "by embedding and model" in done.stdout


def test_rows_that_share_their_runs_are_shown_once_without_the_unused_choice(compared):
    headline = compared[1].stdout.partition("Means on")[0]
    assert headline.count("naive_bayes") == 1
    assert "\nnaive_bayes features=counts " in headline
    assert "\nrandom, logistic " in headline


def test_majority_row_always_answers_the_commonest_class(compared):
    row = compared[2]["majority baseline"]
    assert float(row["f1_none"]) > float(row["f1_rain"]) == float(row["f1_sun"]) == 0
    assert float(row["p_value"]) < 0.01


def test_every_interval_is_inside_its_measures_range(compared):
    row = compared[2]["majority baseline"]
    for key in ("accuracy", "macro_f1", "f1_rain", "calibration_error"):
        assert 0 <= float(row[f"{key}_low"]) <= float(row[key]) <= float(row[f"{key}_high"]) <= 1


def test_files_are_written_without_any_text(compared):
    out = compared[0] / "results/weather"
    assert r"\toprule" in (out / "results.tex").read_text()
    assert "| majority baseline |" in (out / "results.md").read_text()
    assert (out / "figures/spread.pdf").read_bytes().startswith(b"%PDF")
    assert (out / "figures/roc.png").read_bytes().startswith(b"\x89PNG")
    assert not any(b"rainy word" in path.read_bytes() for path in out.rglob("*.*"))


def test_best_yaml_trains_the_winning_row(compared):
    folder, _, rows = compared
    (best,) = [row for row in rows.values() if row["best"] == "1"]
    model = train(folder / "results/weather/best.yaml", folder / "model")
    metrics = json.loads((model.folder / "metrics.json").read_text())
    assert metrics["test"]["macro_f1"] == pytest.approx(float(best["macro_f1"]))


def test_only_unfinished_runs_are_repeated_and_the_winner_is_chosen_on_dev(compared, tmp_path):
    runs = shutil.copytree(compared[0] / "results/weather/runs", tmp_path / "runs")
    damaged, *whole = sorted(runs.iterdir())
    damaged.write_bytes(damaged.read_bytes()[:99])
    before = [path.read_bytes() for path in whole]
    rows = combinations(read_plan(compared[0] / "weather.yaml"))
    results = run_all(rows, runs, None, 1)
    assert [path.read_bytes() for path in whole] == before
    assert json.loads(damaged.read_bytes())

    results[-1] = [[replace(results[-1][0][0], dev_macro_f1=1.0)]] * 2
    assert rank(rows, results).leaderboards[0].best.name == "majority baseline"


def test_folds_test_every_row_and_different_splits_are_never_paired(compared, tmp_path):
    changes = ["data.folds=2", "model.type=logistic", "compare={data.split_by: [group, row]}"]
    rows = combinations(read_plan(compared[0] / "weather.yaml", changes))
    leaderboards = rank(rows, run_all(rows, tmp_path, None, 1)).leaderboards
    assert [tables.title(each) for each in leaderboards] == ["split_by=group", "split_by=row"]
    for board in leaderboards:
        assert len(set(board.best.answers.ids)) == 200
        assert [bool(board.gap(entry)) for entry in board.entries] == [
            False,
            False,
            True,
        ]
    headlines = [tables.leaderboard_tables(each)[0].markdown() for each in leaderboards]
    assert ["test rows share a group with train" in each for each in headlines] == [False, True]


def test_files_that_compare_did_not_write_are_not_overwritten(compared, tmp_path):
    (tmp_path / "runs").mkdir()
    (tmp_path / "results.csv").write_text("mine")
    with pytest.raises(IcodleError, match="would be overwritten"):
        compare(read_plan(compared[0] / "weather.yaml"), tmp_path)
