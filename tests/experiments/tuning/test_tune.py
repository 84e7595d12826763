import csv
import gc
import json
import subprocess
import sys
import weakref
from concurrent.futures import Future
from contextlib import nullcontext

import pytest
from search_data import write_data, write_experiment

import icodle
from icodle.data.dataset import load_dataset
from icodle.errors import IcodleError
from icodle.evaluation.metrics import evaluate, measure
from icodle.experiments.executors import Executor, attempt
from icodle.experiments.plan import read_plan
from icodle.experiments.run import run
from icodle.experiments.tuning import jobs
from icodle.experiments.tuning.space import read_space
from icodle.experiments.tuning.tune import run_trials, tune

TINY_CNN = {
    "model": {"type": "cnn", "filters": 32, "filter_widths": [2], "dropout": 0},
    "embedding": {"source": "random", "width": 16},
}


class InProcess(Executor):
    """Saves starting a worker for each test, and lets a test see what ran."""

    def __init__(self):
        self.runs = []

    def capacity(self):
        return 1

    def submit(self, function, plan):
        if function is not jobs.prepare:
            self.runs.append(plan)
        future = Future()
        future.set_result(attempt(function, plan))
        return future

    def result(self, future):
        return future.result()


@pytest.fixture
def executor(monkeypatch):
    executor = InProcess()
    opener = "icodle.experiments.tuning.tune.open_executor"
    monkeypatch.setattr(opener, lambda *_: nullcontext(executor))
    return executor


def search(folder, executor, deadline=float("inf"), **sections):
    plan = read_plan(write_experiment(folder, **sections))
    executor.runs.clear()
    return run_trials(plan, read_space(plan), executor, folder / "out", deadline)


def table(out):
    with (out / "trials.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_a_search_writes_its_results_and_run_again_trains_nothing(tmp_path, executor):
    block = {"model.features": ["pooled", "counts"], "model.ngrams": [2, 1]}
    embedding = {"source": "<b>missing.txt"}
    model = {"type": "naive_bayes", "features": "tfidf"}
    plan = read_plan(write_experiment(tmp_path, tune=block, embedding=embedding, model=model))
    out = tmp_path / "out"
    _, tested = tune(plan, out)

    failed, *others = table(out)
    assert (failed["status"], failed["macro_f1"]) == ("failed", "")
    assert "missing.txt" in failed["error"]
    assert "<b>" not in (out / "report.html").read_text(encoding="utf-8")
    assert {path.stem for path in (out / "figures").iterdir()} == set(block)
    (winner,) = (row for row in others if row["status"] == "best")
    assert winner["macro_f1"] == max((row["macro_f1"] for row in others), key=float)
    best = read_plan(out / "best.yaml").experiment
    assert best == read_plan(out / "model" / "experiment.yaml").experiment
    assert best.model.ngrams == int(winner["model.ngrams"])
    metrics = json.loads((out / "model" / "metrics.json").read_bytes())
    assert metrics["dev"]["macro_f1"] == float(winner["macro_f1"])
    untuned = run(plan.experiment)
    before = measure(evaluate(untuned.model, untuned.dataset.test))["macro_f1"]
    assert [row[1] for row in tested.rows] == [before, metrics["test"]["macro_f1"]]

    executor.runs.clear()
    tune(plan, out)
    assert [each.value("model.features") for each in executor.runs] == ["pooled"]
    assert table(out) == [failed, *others]

    write_data(tmp_path / "rows.csv", seed=1)
    tune(plan, out)
    hashes = [icodle.load(out / name).manifest.data for name in ("model", "earlier-model-1")]
    assert hashes[0] == load_dataset(best.data).hashes != hashes[1]


def test_trials_are_not_reused_after_the_data_vectors_or_settings_change(tmp_path, executor):
    def trained(**sections):
        block = {"model.alpha": [0.1, 1]}
        search(tmp_path, executor, tune=block, embedding={"source": "v.txt"}, **sections)
        return len(executor.runs)

    (tmp_path / "v.txt").write_text("apple 1 0\nsaw 0 1\n")
    assert (trained(), trained()) == (2, 0)
    (tmp_path / "v.txt").write_text("apple 1 0.5\nsaw 0 1\n")
    assert trained() == 2
    write_data(tmp_path / "rows.csv", seed=1)
    assert trained() == 2
    assert trained(text={"min_count": 2}) == 2


def test_no_trial_depends_on_the_test_labels(tmp_path, executor):
    sections = {"data": {"train": "rows.csv", "test": "test.csv"}, "search": {"folds": 2}}
    results = []
    for seed in (1, 2):
        write_data(tmp_path / "test.csv", seed)
        search(tmp_path, executor, tune={"model.ngrams": [1, 2]}, **sections)
        results.append(table(tmp_path / "out"))
    assert results[0] == results[1]


def test_each_trial_runs_on_every_fold_and_seed(tmp_path, executor):
    block, settings = {"model.ngrams": [1]}, {"folds": 3, "seeds": 2}
    _, winner = search(tmp_path, executor, tune=block, search=settings, seed=0)
    ran = [(plan.fold, plan.experiment.seed) for plan in executor.runs]
    assert ran == [((fold, 3), seed) for fold in range(3) for seed in (0, 1)]
    assert len(set(winner.scores("macro_f1"))) == 3
    dataset = load_dataset(executor.runs[0].experiment.data)
    for rest, held_out in jobs._folds(dataset, 3, "group", 0):
        ids = sorted(row.id for row in [*rest.train, *held_out])
        assert ids == sorted(row.id for row in dataset.train)


def test_a_trial_that_moves_the_dev_rows_or_joins_settings_badly_fails(tmp_path, executor):
    search(tmp_path, executor, tune={"data.split_seed": [0, 1]})
    assert "changes the held-out rows" in table(tmp_path / "out")[1]["error"]
    with pytest.raises(IcodleError, match=r"Every trial failed.*gone\.txt"):
        search(tmp_path, executor, tune={"embedding.source": ["gone.txt"]})


def test_a_setting_that_the_type_lacks_adds_no_trial(tmp_path, executor):
    block = {"model.type": ["naive_bayes"], "model.filters": [10, 20]}
    trials, _ = search(tmp_path, executor, tune=block)
    assert len(trials.finished) == len(executor.runs) == 1


def test_a_spent_budget_stops_after_one_trial_and_the_next_search_goes_on(tmp_path, executor):
    trials, winner = search(tmp_path, executor, deadline=0)
    assert trials.out_of_time
    assert trials.finished == [winner]
    trials, _ = search(tmp_path, executor)
    assert not trials.out_of_time
    assert len(executor.runs) == len(trials.finished) - 1 > 0


def test_epochs_and_batch_size_are_tuned_the_best_epoch_is_kept_and_networks_are_freed(
    tmp_path, executor, monkeypatch
):
    histories, networks = [], []

    def watched(*arguments):
        result = run(*arguments)
        histories.append([epoch.dev_loss for epoch in result.fitted.history])
        networks.append(weakref.ref(result.fitted.scorer.head.network))
        return result

    monkeypatch.setattr(jobs, "run", watched)
    training = {"learning_rate": 0.03, "vector_learning_rate": 0.03, "patience": 99}
    sections = TINY_CNN | {"training": training, "seed": 0}
    block = {"training.epochs": [8], "training.batch_size": [10, 35]}
    trials, _ = search(tmp_path, executor, tune=block, **sections)
    assert [len(each) for each in histories] == [8, 8]
    assert histories[0] != histories[1]
    (long,) = trials.finished[0].outcomes.values()
    assert long.best_epoch < 8

    block = {"training.epochs": [long.best_epoch], "training.batch_size": [10]}
    _, short = search(tmp_path, executor, tune=block, **sections)
    assert [each.measures for each in short.outcomes.values()] == [long.measures]
    gc.collect()
    assert [network() for network in networks[:-1]] == [None, None]


def test_other_peoples_files_are_not_overwritten(tmp_path):
    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(IcodleError, match=r"report\.html: this would be overwritten"):
        tune(read_plan(write_experiment(tmp_path)), tmp_path)


def test_a_search_that_fails_leaves_the_earlier_results_whole(tmp_path, executor, monkeypatch):
    def results():
        paths = [path for path in out.rglob("*.*") if "finished-runs" not in path.parts]
        return {path: path.read_bytes() for path in paths}

    def interrupt(*_):
        raise KeyboardInterrupt

    out = tmp_path / "out"
    (out / "figures").mkdir(parents=True)
    (out / "figures" / "mine.png").write_text("mine")
    tune(read_plan(write_experiment(tmp_path, tune={"model.alpha": [1]})), out)
    before = results()
    assert before[out / "figures" / "mine.png"] == b"mine"
    monkeypatch.setattr("icodle.experiments.tuning.report.Report.write", interrupt)
    with pytest.raises(KeyboardInterrupt):
        tune(read_plan(write_experiment(tmp_path, tune={"model.alpha": [2]})), out)
    assert results() == before


def test_after_kill_9_the_search_resumes_with_the_trials_that_are_left(tmp_path, executor):
    block = {"model.alpha": {"min": 0.1, "max": 2, "steps": 12}}
    path, out = write_experiment(tmp_path, tune=block), tmp_path / "out"
    command = [sys.executable, "-m", "icodle", "tune", path, "--out", out]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert any(line.startswith("2 ") for line in process.stderr)
            with pytest.raises(IcodleError, match="another search is running"):
                tune(read_plan(path), out)
        finally:
            process.kill()
    done = table(out)
    trials, _ = search(tmp_path, executor, tune=block)
    assert len(trials.finished) == 12
    assert 0 < len(executor.runs) <= 12 - len(done)
    assert table(out)[: len(done)] == done
