"""Seconds an epoch, and quality, against the usual Keras recipe for the same network.

    python benchmarks/training.py DATA VECTORS [--epochs 4]

Both sides have the same examples, token ids, starting vectors, layer sizes and batch size, and
train their vectors. The usual recipe pads to 100 tokens, and its Adam visits the whole table.
"""

import argparse
import random
from dataclasses import dataclass, replace
from statistics import median

import numpy as np
from benchmark_data import Judge, add_arguments, full_path, peer_task, split_files
from processes import rounded

from icodle.data.dataset import Dataset, load_dataset
from icodle.experiments.plan import Plan
from icodle.experiments.run import make_task, run
from icodle.experiments.schema import Experiment
from icodle.reports.tables import NumberText, Table
from icodle.training.tables import word_table

TIMES_AS_FAST = 3


@dataclass(frozen=True)
class Outcome:
    seconds: list[float]
    """Of each epoch, without its check on dev data."""
    best: int
    quality: float

    @property
    def steady(self) -> float:
        """The first epoch also traces the graph."""
        return median(self.seconds[1:])


def with_icodle(experiment: Experiment, dataset: Dataset, judge: Judge) -> Outcome:
    result = run(experiment, dataset)
    history = result.fitted.history
    best = min(history, key=lambda epoch: epoch.dev_loss).number
    return Outcome([epoch.seconds for epoch in history], best, judge.of_model(result.model))


def as_usual(experiment: Experiment, dataset: Dataset, judge: Judge, epochs: int) -> Outcome:
    import keras
    from usual_fitting import fit
    from usual_keras import LENGTH, build

    table, task = word_table(make_task(experiment, dataset))[0], peer_task(dataset)

    def encode(texts: list[str]) -> np.ndarray:
        return table.vocabulary.encode(texts).padded(np.arange(len(texts)), LENGTH)[:, :LENGTH]

    def with_our_table(layer: keras.Operation) -> keras.Operation:
        if isinstance(layer, keras.layers.Embedding):
            return keras.layers.Embedding(*table.matrix.shape, weights=[table.matrix])
        return layer

    keras.utils.set_random_seed(experiment.seed)
    kind, width = experiment.model.type, table.matrix.shape[1]
    _, usual = build(kind, task.texts[:1], classes=len(task.classes), width=width)
    network = keras.models.clone_model(usual, clone_function=with_our_table)
    network.compile_from_config(usual.get_compile_config())
    seconds, best = fit(network, encode, task, epochs, experiment.training.batch_size)
    quality = judge.of_peer(lambda t: network.predict(encode(t), 256, verbose=0), task.classes)
    return Outcome(seconds, best, quality)


def thinned(dataset: Dataset, distorted: int | None, undistorted: int) -> Dataset:
    rows = random.Random(0).sample(dataset.train, len(dataset.train))
    labelled, plain = [row for row in rows if row.labels], [row for row in rows if not row.labels]
    return replace(dataset, train=labelled[:distorted] + plain[:undistorted])


def report(outcomes: dict[str, tuple[Outcome, Outcome]], caption: str) -> None:
    header = ["network", "recipe", "steady epoch, s", "first epoch, s", "best epoch", "quality"]
    rows = [
        [
            *(name, recipe, rounded(each.steady), rounded(each.seconds[0])),
            *(NumberText(f"{each.best} of {len(each.seconds)}"), each.quality),
        ]
        for name, pair in outcomes.items()
        for recipe, each in zip(("icodle", "usual Keras"), pair, strict=True)
    ]
    print(Table(header, rows, caption).markdown())

    header = ["network", "times as fast", "in the first epoch", "gain in quality", "verdict"]
    rows = []
    for name, (ours, usual) in outcomes.items():
        ratio, gain = usual.steady / ours.steady, ours.quality - usual.quality
        verdict = "met" if ratio >= TIMES_AS_FAST and gain >= 0 else "missed"
        if usual.best == len(usual.seconds):
            verdict += ", but the usual recipe was still improving: raise --epochs"
        first = usual.seconds[0] / ours.seconds[0]
        rows.append([name, rounded(ratio), rounded(first), gain, verdict])
    caption = f"The target is {TIMES_AS_FAST} times as fast, with no loss of quality."
    print(Table(header, rows, caption).markdown())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add_arguments(parser)
    add = parser.add_argument
    add("vectors", type=full_path, help="a file of word vectors")
    add("--epochs", type=int, default=4, help="for the usual recipe; icodle stops by itself")
    add("--distorted", type=int, help="training rows with a label; all by default")
    add("--undistorted", type=int, default=10_000, help="training rows with none")
    add("--networks", nargs="+", choices=["cnn", "lstm"], default=["cnn", "lstm"])
    options = parser.parse_args()
    if options.epochs < 2:
        parser.error("a steady epoch needs --epochs of 2 or more")

    embedding = {"source": str(options.vectors), "trainable": True}
    plan = Plan({"data": split_files(options.data), "embedding": embedding})
    dataset = thinned(load_dataset(plan.experiment.data), options.distorted, options.undistorted)
    judge, outcomes = Judge(options.data), {}
    for kind in options.networks:
        experiment = plan.vary({"name": kind, "model.type": kind}).experiment
        outcomes[kind.upper()] = (
            with_icodle(experiment, dataset, judge),
            as_usual(experiment, dataset, judge, options.epochs),
        )
    task = make_task(experiment, dataset)
    words, width = word_table(task)[0].matrix.shape
    caption = (
        f"{len(task.train):,} examples in batches of {experiment.training.batch_size}, and "
        f"{words:,} words of {width} dimensions. Quality is on test, at the best epoch on dev."
    )
    report(outcomes, caption)


if __name__ == "__main__":
    main()
