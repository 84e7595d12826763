"""One job for one contender: python -m contenders JOB MODULE FOLDER, with JSON in and out.

It imports next to nothing itself, as its start and its memory count as the contender's.
"""

import json
import os
import sys
import time
from importlib import import_module
from pathlib import Path
from types import ModuleType

from contenders import Task


def train(module: ModuleType, folder: Path, task: list) -> None:
    module.train(Task(*task), folder)


def first(module: ModuleType, folder: Path, text: str) -> None:
    module.load(folder)([text])


def score(module: ModuleType, folder: Path, texts: list[str]) -> list[list[float]]:
    scores = module.load(folder)(texts)
    return getattr(module, "as_matrix", lambda matrix: matrix)(scores).tolist()


def clock(module: ModuleType, folder: Path, calls: list[list[str]]) -> list[tuple[float, float]]:
    """Seconds of wall time and of CPU for each call."""
    predict, times = module.load(folder), []
    for texts in calls:
        cpu, wall = time.process_time(), time.perf_counter()
        predict(texts)
        times.append((time.perf_counter() - wall, time.process_time() - cpu))
    return times


if __name__ == "__main__":
    job, name, folder = sys.argv[1:]
    # Libraries print as they train, and that must not mix with the answer.
    with os.fdopen(os.dup(1), "w") as answer:
        os.dup2(2, 1)
        work = {each.__name__: each for each in (train, first, score, clock)}[job]
        result = work(import_module(f"contenders.{name}"), Path(folder), json.load(sys.stdin))
        json.dump(result, answer)
