"""The wall time and peak memory of a new process. This needs Linux and GNU time."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import NamedTemporaryFile
from urllib.parse import urlsplit

import psutil

from icodle.reports.tables import NumberText

ICODLE = (sys.executable, "-m", "icodle")
HERE = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Usage:
    seconds: float
    megabytes: int
    """The peak of the largest process."""
    status: int = 0
    output: str = ""
    errors: str = ""


def measure(
    *command: object,
    given: str | None = None,
    folder: Path = HERE,
    allowed: tuple[int, ...] = (),
) -> Usage:
    """Output is kept only where input is `given`. A status that is not `allowed` ends the run."""
    # Our own child would inherit this process's peak memory, so a small one stands between.
    with NamedTemporaryFile("r") as report:
        wrappers = ["time", "-qf%M", "-o", report.name]
        began = time.perf_counter()
        done = subprocess.run(
            [*map(str, [*wrappers, *command])],
            input=given or "",
            stdout=subprocess.DEVNULL if given is None else subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=folder,
            text=True,
        )
        seconds = time.perf_counter() - began
        if done.returncode not in (0, *allowed):
            sys.exit(f"{done.stderr[-3_000:]}\nThis failed: {' '.join(map(str, command))[:300]}")
        megabytes = round(int(report.read()) * 1024 / 1e6)
    return Usage(seconds, megabytes, done.returncode, done.stdout or "", done.stderr)


@contextmanager
def listening(*command: object) -> Iterator[tuple[str, psutil.Process]]:
    """A server that prints its URL first: its address, and its process."""
    with subprocess.Popen([*map(str, command)], stdout=subprocess.PIPE, text=True) as server:
        try:
            if not (url := server.stdout.readline().strip()):
                sys.exit(f"This did not start: {' '.join(map(str, command))}")
            yield urlsplit(url).netloc, psutil.Process(server.pid)
        finally:
            server.terminate()


def typical(runs: list[Usage]) -> Usage:
    return Usage(median(run.seconds for run in runs), max(run.megabytes for run in runs))


def rounded(number: float) -> NumberText:
    """To three figures, or to a whole number."""
    return NumberText(f"{number:,.0f}" if number >= 99.95 else f"{number:#.3g}")
