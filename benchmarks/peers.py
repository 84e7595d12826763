"""icodle and its peers on the same texts: quality, speed, memory and size.

    python benchmarks/peers.py DATA [--model DIR]... [--model2vec-python PATH]

Every measurement is made in a new process. The peers are trained on the first run, and kept.
"""

import argparse
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
from benchmark_data import Judge, add_arguments, full_path, peer_task, real_sentences, split_files
from contenders import Task
from peer_results import Result, draw, results_table
from processes import ICODLE, Usage, measure, typical

import icodle
from icodle import progress
from icodle.data.dataset import load_dataset
from icodle.data.settings import DataSettings
from icodle.files import BUNDLED, cache_folder, sha256, staged

PEERS = {
    "tfidf": "TF-IDF, logistic regression",
    "fast_text": "fastText",
    "model_to_vec": "model2vec, from MiniLM",
    "minilm": "int8 MiniLM, logistic regression",
    "keras_cnn": "usual Keras CNN, SavedModel",
}
SINGLE_TEXTS = 300


@dataclass(frozen=True)
class Contender:
    name: str
    module: str
    folder: Path
    python: str = sys.executable

    def run(self, job: str, given: object) -> Usage:
        command = self.python, "-m", "contenders", job, self.module, self.folder
        return measure(*command, given=json.dumps(given))

    def scores(self, texts: list[str]) -> np.ndarray:
        return np.array(json.loads(self.run("score", texts).output))


def trained_peer(module: str, task: Task, options: argparse.Namespace) -> Contender:
    task = task._replace(vectors=str(options.vectors or ""))
    python = options.model2vec_python if module == "model_to_vec" else sys.executable
    data = sha256(options.data / "train.jsonl")[:12]
    folder = (options.cache or cache_folder("peers")) / data / module
    if not folder.exists():
        progress.note(f"Training {PEERS[module]}, once.")
        with staged(folder) as new:
            new.mkdir(exist_ok=True)
            Contender(PEERS[module], module, new, python).run("train", task)
    return Contender(PEERS[module], module, folder, python)


@contextmanager
def exported(model: str) -> Iterator[Path]:
    """The model's SavedModel, as today's code writes it."""
    with TemporaryDirectory() as scratch:
        measure(*ICODLE, "export", "--model", model, "--out", Path(scratch, "model"))
        yield Path(scratch, "model", "1")


def timed(contender: Contender, quality: float, texts: list[str], size: int, runs: int) -> Result:
    """No text is used twice in a process, as a model may remember what it has seen."""
    progress.note(f"Timing {contender.name}.")
    singles = [[text] for text in texts[:SINGLE_TEXTS]]
    passes = [texts[SINGLE_TEXTS + number * size :][:size] for number in range(runs)]
    # The first call pays for tracing and the like, and "first result" reports that.
    usage = contender.run("clock", [singles[0], *passes, *singles[1:]])
    _, *times = json.loads(usage.output)
    walls, cpus = zip(*times[:runs], strict=True)
    return Result(
        contender.name,
        quality,
        speeds=[size / wall for wall in walls],
        cores=sum(cpus) / sum(walls),
        latency=median(wall for wall, _ in times[runs:]),
        first=typical([contender.run("first", text) for text in texts[:runs]]),
        bulk_megabytes=usage.megabytes,
        size=folder_bytes(contender.folder)
        or folder_bytes(BUNDLED) - folder_bytes(BUNDLED / "second"),
    )


def folder_bytes(folder: Path) -> int:
    """Without a model folder's SavedModel, which has a row of its own."""
    files = {*folder.rglob("*")} - {*folder.glob("1/**/*")}
    return sum(file.stat().st_size for file in files if file.is_file())


def add_peer_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    # Resolving the link to this Python would lead out of its environment.
    add("--model2vec-python", type=os.path.abspath, default=sys.executable, help="has model2vec")
    add("--vectors", type=full_path, help="for the Keras CNN to start from; random by default")
    add("--cache", type=full_path, help="where trained peers are kept; icodle's cache by default")
    add("--peer", choices=PEERS, action="append", help="compare with these peers alone")


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add_arguments(parser, texts=True)
    add_peer_arguments(parser)
    add = parser.add_argument
    add("--model", type=full_path, action="append", default=[], help="a small student's folder")
    add("--figure", type=Path, help="draw quality against speed in this PNG file")
    add("--size", type=int, default=25_000, help="sentences in each timed pass")
    add("--runs", type=int, default=5, help="timed passes, and starts of each process")
    return parser.parse_args()


def main() -> None:
    options = read_options()
    judge, texts = Judge(options.data), real_sentences(options.data, options.texts)
    if SINGLE_TEXTS + options.size * options.runs > len(texts):
        sys.exit(f"There are only {len(texts):,} distinct sentences. Lower --size or --runs.")
    dataset = load_dataset(DataSettings.model_validate(split_files(options.data)))
    task = peer_task(dataset)
    peers = [trained_peer(module, task, options) for module in options.peer or PEERS]
    time = partial(timed, texts=texts, size=options.size, runs=options.runs)
    quality = cache(lambda folder: judge.of_model(icodle.load(folder)))

    bundled = Contender("icodle, bundled", "icodle_python", BUNDLED)
    ours = time(bundled, quality(BUNDLED))
    with exported("bundled") as folder:
        contender = Contender("icodle, SavedModel", "icodle_saved_model", folder)
        saved_model = time(contender, quality(BUNDLED))
    students = [
        time(Contender(f"icodle, {folder.name}", "icodle_python", folder), quality(str(folder)))
        for folder in (Path("fast"), *options.model)
    ]
    theirs = {peer.module: time(peer, judge.of_peer(peer.scores, task.classes)) for peer in peers}

    own = [ours, saved_model, *students]
    print(results_table([*own, *theirs.values()], options.size, len(task.texts)).markdown())
    if options.figure:
        options.figure.write_bytes(draw(own, [*theirs.values()]).image("png"))


if __name__ == "__main__":
    main()
