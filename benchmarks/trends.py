"""The time and memory of `icodle trends`, against `icodle analyze` on the same posts.

    python benchmarks/trends.py --posts 100000 --sentences 3

The posts are sentences of the corpus, by people of two groups and many ages, over three years.
Each command runs in a new process, and its start-up is timed too.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path

from icodle.data import corpus
from icodle.data.spreadsheets import write_csv

POSTS_EACH = 50


def write_posts(path: Path, posts: int, sentences: int) -> None:
    rng, start = random.Random(0), datetime(2021, 1, 1)
    texts = [item.text for item in corpus.items("train")]
    people = [
        (f"user-{number}", rng.choice(["control", "patient"]), rng.randint(16, 70))
        for number in range(max(posts // POSTS_EACH, 2))
    ]
    rows = (
        (
            *rng.choice(people),
            f"{start + timedelta(days=rng.uniform(0, 1095)):%d/%m/%Y %H:%M:%S}",
            " ".join(rng.choices(texts, k=sentences)),
        )
        for _ in range(posts)
    )
    write_csv(path, ["user", "group", "age", "date", "text"], rows)


def measure(*arguments: object) -> float:
    command = [sys.executable, "-m", "icodle", *map(str, arguments)]
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status:
        sys.exit(f"icodle {arguments[0]} failed.")
    cpu, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024
    print(f"{arguments[0]:8} {seconds:6.1f} s {cpu:6.1f} s of CPU {megabytes:5} MB")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--posts", type=int, default=100_000)
    parser.add_argument("--sentences", type=int, default=3, help="in each post")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        table = Path(scratch, "posts.csv")
        write_posts(table, options.posts, options.sentences)
        analyze = measure("analyze", table, "--format", "jsonl")
        trends = measure("trends", table, "--by", "group", "--by", "age", "--out", scratch)
    print(f"trends takes {trends / analyze:.2f} times as long as analyze")


if __name__ == "__main__":
    main()
