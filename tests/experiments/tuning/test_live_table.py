import io
import re

import pytest
from rich.console import Console

from icodle import progress
from icodle.experiments.plan import Plan
from icodle.experiments.tuning.report import Report
from icodle.experiments.tuning.scores import Scores
from icodle.experiments.tuning.trials import Trial


@pytest.fixture
def search(monkeypatch):
    """What standard error gets from 50 trials, of which the third is best and the last fails."""

    def printed(terminal):
        options = {"force_terminal": terminal, "force_interactive": terminal, "_environ": {}}
        console = Console(file=io.StringIO(), width=80, height=20, **options)
        monkeypatch.setattr(progress, "console", console)
        experiment = Plan({"data": {"train": "corpus"}}).experiment
        report = Report(experiment, {"model.filters": list(range(101, 151))})
        with progress.working("Tuning"):
            for number in range(1, 51):
                outcome = Scores({"macro_f1": 0.9 if number == 3 else 0.5}, 1, 2.0)
                failure = "No memory." if number == 50 else ""
                changes = {"model.filters": 100 + number}
                trial = Trial(number, changes, {"run": None}, {"run": outcome}, failure)
                report.show_progress(trial, first=number == 1)
        return console.file.getvalue()

    return printed


def test_a_log_gets_one_plain_line_for_each_trial(search):
    header, *rows, cause = search(terminal=False).splitlines()
    assert header.split() == ["trial", "model.filters", "macro_f1", "seconds"]
    assert [row.split()[0] for row in rows] == [str(number) for number in range(1, 51)]
    assert cause == "Trial 50 failed: No memory."


def test_a_terminal_keeps_the_best_and_the_latest_trials_on_one_screen(search):
    last = search(terminal=True).rpartition("seconds")[2].partition("Tuning")[0]
    rows = re.findall(r"\d+ +(1\d\d) ", re.sub(r"\x1b\[[\d;]*m", "", last))
    assert (rows[0], rows[-1]) == ("103", "150")
    assert last.count("\n") < 20
