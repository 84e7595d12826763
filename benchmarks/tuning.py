"""`icodle tune` against a plain keras-tuner script, and its memory over many trials.

    python benchmarks/tuning.py speed [--model lstm] [--rows 4000] [--runs 3]
    python benchmarks/tuning.py memory

For speed, each side runs the same trials for the same epochs, on the same rows and starting
vectors, with one worker. Each is timed from the start of its process to the end of its last trial.
"""

import argparse
import csv
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from icodle.experiments.plan import Plan

SEARCH = {
    "training.epochs": [4, 5],
    "training.batch_size": [35, 25],
    "model.activation": ["relu", "softplus"],
    "training.optimizer": ["adam", "rmsprop"],
}


def make_plan(options: argparse.Namespace) -> Plan:
    keep = ["none", "overgeneralization", "should_statements"]
    data = {"train": "corpus", "keep": keep, "limit": options.rows}
    training = {"patience": max(SEARCH["training.epochs"])}
    return Plan(
        {"data": data, "model": {"type": options.model}, "training": training, "tune": SEARCH}
    )


def our_trials(options: argparse.Namespace) -> None:
    from icodle.experiments.tuning.space import read_space
    from icodle.experiments.tuning.tune import run_trials
    from icodle.experiments.workers import open_executor

    plan = make_plan(options)
    with open_executor(None, 1) as executor:
        run_trials(plan, read_space(plan), executor, options.folder)
        print(time.time())


def plain_trials(options: argparse.Namespace) -> None:
    """The trials that ours ran. It saves no checkpoints, which a stock tuner would."""
    import keras_tuner
    import numpy as np
    from usual_keras import build

    from icodle.data.dataset import load_dataset
    from icodle.data.splits import main_class
    from icodle.embeddings.table import WordTable
    from icodle.files import BUNDLED

    with (options.folder / "trials.csv").open(encoding="utf-8") as file:
        trials = list(csv.DictReader(file))
    dataset, bundled = load_dataset(make_plan(options).experiment.data), WordTable.load(BUNDLED)
    table = dict(zip(bundled.vocabulary.words, bundled.matrix, strict=True))
    classes = dataset.labels.classes
    (texts, targets), (dev_texts, dev_targets) = (
        ([row.text for row in rows], np.array([classes.index(main_class(row)) for row in rows]))
        for rows in (dataset.train, dataset.dev)
    )

    class Tuner(keras_tuner.GridSearch):
        def run_trial(self, trial: keras_tuner.engine.trial.Trial) -> float:
            chosen = trials[trial.hyperparameters["trial"]]
            vectorize, network = build(
                *(options.model, texts, table, len(classes)),
                optimizer=chosen["training.optimizer"],
                activation=chosen["model.activation"],
            )
            history = network.fit(
                *(vectorize(texts), targets),
                batch_size=int(chosen["training.batch_size"]),
                epochs=int(chosen["training.epochs"]),
                validation_data=(vectorize(dev_texts), dev_targets),
                verbose=0,
            ).history
            return -max(history["val_accuracy"])

    space = keras_tuner.HyperParameters()
    space.Choice("trial", list(range(len(trials))))
    tuner = Tuner(hyperparameters=space, directory=options.folder, max_consecutive_failed_trials=1)
    tuner.search()
    print(time.time())
    assert len(tuner.oracle.trials) == len(trials)


def speed(options: argparse.Namespace) -> None:
    def seconds(side: str, folder: Path) -> float:
        arguments = ["--model", options.model, "--rows", options.rows, "--folder", folder]
        began = time.time()
        printed = subprocess.check_output([sys.executable, __file__, side, *map(str, arguments)])
        return float(printed.split()[-1]) - began

    for number in range(options.runs):
        (folder := options.folder / str(number)).mkdir()
        ours, plain = seconds("our_trials", folder), seconds("plain_trials", folder)
        print(f"{options.model}, {options.rows:,} rows: icodle {ours:.1f} s, ", end="")
        print(f"plain keras-tuner {plain:.1f} s, which is {plain / ours:.2f} times as long")


def memory(options: argparse.Namespace) -> None:
    """Resident memory of the command and its workers, as the 5th and the 50th trial end."""
    import psutil

    experiment = options.folder / "memory.yaml"
    experiment.write_text(
        f"data: {{train: corpus, limit: 300}}\nmodel: {{type: {options.model}}}\n"
        "training: {epochs: 1}\ntune: {model.dropout: {min: 0.01, max: 0.5, steps: 50}}\n"
    )
    command = [sys.executable, "-m", "icodle", "tune", experiment, "--out", options.folder / "out"]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as search:
        for line in search.stderr:
            if (trial := line.partition(" ")[0]) in ("5", "50"):
                sizes = {each.pid: each.memory_info().rss for each in [search, *search.children()]}
                largest = max(sizes, key=sizes.__getitem__)
                print(f"after trial {trial}: {sum(sizes.values()) / 1e6:,.0f} MB, ", end="")
                print(f"of which {sizes[largest] / 1e6:,.0f} MB in the worker, process {largest}")
            if trial == "50":
                search.terminate()


if __name__ == "__main__":
    parts = {each.__name__: each for each in (speed, memory, our_trials, plain_trials)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--model", choices=["cnn", "lstm"], default="cnn")
    parser.add_argument("--rows", type=int, default=4000)
    parser.add_argument("--runs", type=int, default=3)
    with tempfile.TemporaryDirectory() as scratch:
        parser.add_argument("--folder", type=Path, default=scratch, help=argparse.SUPPRESS)
        chosen = parser.parse_args()
        parts[chosen.part](chosen)
