"""On a real scheduler and two worker processes, on loopback."""

import os
import random
import signal
import socket
import time
import zipfile
from pathlib import Path

import polars as pl
import psutil
import pytest
from search_data import write_experiment

from icodle.errors import IcodleError
from icodle.experiments.executors import DIED, Failure
from icodle.experiments.plan import Plan, read_plan
from icodle.experiments.tuning.space import read_space
from icodle.experiments.tuning.tune import run_trials
from icodle.experiments.workers import open_executor

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def disks(tmp_path_factory):
    return tmp_path_factory.mktemp("workers")


@pytest.fixture(scope="module")
def address(disks):
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": disks}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        yield cluster.scheduler_address


def test_files_travel_once_to_each_worker_and_are_removed_after(tmp_path, address, disks):
    def read(plan):
        from icodle.embeddings.published import open_vectors

        (data,) = plan.experiment.data.train
        if plan.experiment.seed == 3:
            raise IcodleError(f"{data}: bad.")
        return data, Path(data).read_bytes(), open_vectors(plan.experiment.embedding.source).width

    with zipfile.ZipFile(tmp_path / "v.zip", "w") as archive:
        archive.writestr("a.txt", "apple 1 0\nsaw 0 1\n")
        archive.writestr("b.txt", "apple 1 0 0\nsaw 0 1 0\n")
    plan = read_plan(write_experiment(tmp_path, embedding={"source": "v.zip/b.txt"}))
    with open_executor(address, 1) as executor:
        results = dict(executor.map(read, [plan.vary({"seed": seed}) for seed in range(4)]))
        copies = set(map(str, disks.rglob("rows.csv")))
    assert results.pop(3) == Failure(f"{tmp_path / 'rows.csv'}: bad.")
    assert len(copies) == 2
    for path, *content in results.values():
        assert path in copies
        assert content == [(tmp_path / "rows.csv").read_bytes(), 3]
    assert not list(disks.rglob("rows.csv"))


def test_an_encoder_folder_travels_too(tmp_path, address, disks):
    def read(plan):
        return Path(plan.experiment.embedding.source.partition("hf:")[2], "config.json").resolve(
            True
        )

    (tmp_path / "bert").mkdir()
    (tmp_path / "bert" / "config.json").touch()
    plan = read_plan(write_experiment(tmp_path, embedding={"source": "hf:bert"}))
    with open_executor(address, 1) as executor:
        assert dict(executor.map(read, [plan]))[0].is_relative_to(disks)


def test_heartbeats_leave_alone_the_random_numbers_that_seed_a_network(address):
    def undisturbed(_):
        before = random.getstate()
        time.sleep(2)
        return random.getstate() == before

    with open_executor(address, 1) as executor:
        assert dict(executor.map(undisturbed, [Plan({})] * 2)) == {0: True, 1: True}


def test_a_run_that_dies_fails_alone_and_no_process_outlasts_the_command(address):
    def work(plan):
        return os._exit(1) if plan.written else os.getpid()

    with open_executor(address, 1) as executor:
        results = dict(executor.map(work, [Plan({"seed": 1}), Plan({})]))
    assert results[0] == DIED
    assert not psutil.pid_exists(results[1])


def test_analysis_of_a_folder_is_the_same_as_on_one_machine(tmp_path, address, cli):
    texts = [f"I'm a loser. It is day {day}." for day in range(8_300)]
    pl.DataFrame({"text": texts}).write_parquet(tmp_path / "a.parquet")
    (tmp_path / "b.csv").write_text("id,text\nx,I want to die.\n")
    options = "--format", "jsonl", "--flag-threshold", 0, "--risk-threshold", 1
    alone = cli("analyze", tmp_path, *options)
    shared = cli("analyze", tmp_path, *options, "--scheduler", address)
    assert shared.returncode == 0, shared.stderr
    assert len(alone.stdout.splitlines()) == 8_301
    assert shared.stdout.splitlines() == alone.stdout.splitlines()


def test_a_search_that_loses_a_worker_gives_the_same_table_as_one_machine(tmp_path, address):
    sections = {
        "embedding": {"source": "random", "width": 8},
        "model": {"type": "cnn", "filter_widths": [2]},
        "training": {"epochs": 2, "learning_rate": 0.03},
        "tune": {"model.filters": [4, 8]},
        "search": {"seeds": 2, "metric": "roc_auc"},
    }
    plan = read_plan(write_experiment(tmp_path, **sections))
    killed = tmp_path / "killed"

    def dying_once(function):
        def work(plan):
            if plan.value("model.filters") == 8 and plan.value("seed") == 1 and not killed.exists():
                killed.touch()
                os.kill(os.getppid(), signal.SIGKILL)  # The Dask worker.
                time.sleep(60)
            return function(plan)

        return work

    with open_executor(address, 1) as executor:
        submit = executor.submit
        executor.submit = lambda function, plan: submit(dying_once(function), plan)
        run_trials(plan, read_space(plan), executor, tmp_path / "cluster")
    with open_executor(None, 1) as executor:
        run_trials(plan, read_space(plan), executor, tmp_path / "alone")
    assert killed.exists()
    table = (tmp_path / "alone" / "trials.csv").read_text()
    assert table.count(",ok,") == 2
    assert (tmp_path / "cluster" / "trials.csv").read_text() == table


def test_an_address_where_nothing_listens_is_named(monkeypatch):
    monkeypatch.setattr("icodle.experiments.cluster.CONNECT_SECONDS", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(IcodleError, match="no Dask scheduler"), open_executor(address, 1):
            pass
