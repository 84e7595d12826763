"""icodle's speed targets, each with what was measured."""

import operator
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from peer_results import Result
from processes import ICODLE, Usage, measure, rounded, typical

from icodle.data.spreadsheets import write_csv
from icodle.reports.tables import Table

RELATIONS = {
    "at least": operator.ge,
    "at most": operator.le,
    "over": operator.gt,
    "under": operator.lt,
}
LEVEL = 1.25
"""Memory counts as level if twice the rows take at most this many times as much."""


@dataclass(frozen=True)
class Target:
    what: str
    relation: str
    bound: float
    ours: float
    theirs: float | None = None
    """With this, the bound is on the ratio of ours to theirs."""

    @property
    def measured(self) -> float:
        return self.ours if self.theirs is None else self.ours / self.theirs


def targets_table(targets: list[Target]) -> Table:
    rows = [
        [
            each.what,
            f"{each.relation} {each.bound:.3g}",
            each.ours if each.theirs is None else rounded(each.measured),
            None if each.theirs is None else f"{rounded(each.ours)} / {rounded(each.theirs)}",
            "met" if RELATIONS[each.relation](each.measured, each.bound) else "missed",
        ]
        for each in targets
    ]
    return Table(["what", "target", "measured", "from", "verdict"], rows)


def peer_targets(
    ours: Result, saved_model: Result, students: list[Result], peers: dict[str, Result]
) -> Iterator[Target]:
    tfidf, minilm, keras, static = map(peers.get, ("tfidf", "minilm", "keras_cnn", "model_to_vec"))
    for what, times, own, peer in (
        ("Model.predict / TF-IDF", 2, ours, tfidf),
        ("Model.predict / int8 MiniLM", 30, ours, minilm),
        ("SavedModel / the usual Keras CNN's", 15, saved_model, keras),
    ):
        yield Target(f"{what}, texts a second", "at least", times, own.speed, peer.speed)
    latencies = 1_000 * ours.latency, 1_000 * minilm.latency
    yield Target("one text / int8 MiniLM, ms", "at most", 1 / 5, *latencies)
    for student in students:
        what, speeds = f"{student.name} / model2vec", (student.speed, static.speed)
        yield Target(f"{what}, quality", "over", 1, student.quality, static.quality)
        yield Target(f"{what}, texts a second", "over", 1, *speeds)
        yield Target(f"{what}, texts a second (the further aim)", "at least", 2, *speeds)


def command_targets(
    sentences: list[str], predict_seconds: Callable[[list[str]], float], runs: int
) -> Iterator[Target]:
    def repeated(*command: object) -> Usage:
        return typical([measure(*command) for _ in range(runs)])

    one = repeated(*ICODLE, "analyze", "--text", "I failed one test, so I will always fail.")
    tensorflow = repeated(sys.executable, "-c", "import tensorflow")
    seconds = one.seconds, tensorflow.seconds
    yield Target("analyze --text / import tensorflow, s", "at most", 1 / 4, *seconds)
    yield Target("analyze --text, peak MB", "under", 200, one.megabytes)

    with TemporaryDirectory() as scratch:
        table, mistake = Path(scratch, "rows.csv"), Path(scratch, "mistake.yaml")

        def analyze(rows: list[str]) -> Usage:
            write_csv(table, ["id", "text"], enumerate(rows))
            return repeated(*ICODLE, "analyze", table, "--format", "jsonl")

        count = len(sentences)
        whole, half = analyze(sentences), analyze(sentences[: count // 2])
        speeds = (
            count / whole.seconds,
            median(count / predict_seconds(sentences) for _ in range(runs)),
        )
        what = f"analyze --format jsonl on {count:,} rows"
        yield Target(
            f"{what}, with its start / Model.predict, a second", "at least", 1 / 3, *speeds
        )
        peaks = whole.megabytes, half.megabytes
        yield Target(f"{what} / on half of them, peak MB", "at most", LEVEL, *peaks)

        mistake.write_text("data: {train: corpus}\ntraining: {epoks: 3}\n")
        for what, arguments in (("--help", ["--help"]), ("a YAML mistake", ["train", mistake])):
            yield Target(f"{what}, imports of TensorFlow", "at most", 0, tensorflows(*arguments))


def tensorflows(*arguments: object) -> int:
    imports = measure(sys.executable, "-X", "importtime", *ICODLE[1:], *arguments, allowed=(2,))
    return len(re.findall(r"\| +tensorflow$", imports.errors, re.MULTILINE))
