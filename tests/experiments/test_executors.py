import os
import signal
import subprocess
import sys
import time

import psutil

from icodle.errors import IcodleError
from icodle.experiments.executors import DIED, Failure
from icodle.experiments.plan import Plan
from icodle.experiments.workers import open_executor


def test_failures_and_deaths_stop_no_other_plan_and_workers_are_reused():
    def work(plan):
        match plan.written["do"]:
            case "die":
                os.kill(os.getpid(), signal.SIGKILL)
            case "refuse":
                raise IcodleError("No.")
            case "crash":
                raise KeyError("k")
        return os.getpid()

    plans = [Plan({"do": each}) for each in ("die", "run", "refuse", "crash", "run")]
    with open_executor(None, 1) as executor:
        results = dict(executor.map(work, plans))
    worker = results[1]
    assert results == {
        0: DIED,
        1: worker,
        2: Failure("No."),
        3: Failure("KeyError: 'k'"),
        4: worker,
    }
    assert worker != os.getpid()
    assert not psutil.pid_exists(worker)


def test_a_script_with_no_main_guard_runs_once_and_its_worker_dies_with_it(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import os, time\n"
        "from icodle.experiments.plan import Plan\n"
        "from icodle.experiments.workers import open_executor\n"
        "print('began', flush=True)\n"
        "def work(plan):\n"
        "    print(os.getpid(), flush=True)\n"
        "    time.sleep(600)\n"
        "with open_executor(None, 1) as executor:\n"
        "    list(executor.map(work, [Plan({})]))\n"
    )
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE, text=True) as parent:
        try:
            assert parent.stdout.readline() == "began\n"
            worker = psutil.Process(int(parent.stdout.readline()))
        finally:
            parent.kill()
    for _ in range(300):
        try:
            if worker.status() == psutil.STATUS_ZOMBIE:
                return
        except psutil.NoSuchProcess:
            return
        time.sleep(0.1)
    worker.kill()
    raise AssertionError("The worker outlived its parent.")
