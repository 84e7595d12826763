"""icodle's models and their peers on people's own entries: how right, and how fast.

    python benchmarks/writing.py data/writing [--model M]... [--via V]... [--peer P]...

icodle is given whole entries. The peers are given their sentences ready split, and find no risk;
and so is icodle `--via logits`. Each peer is trained on the first run, and kept.
"""

import argparse
import json
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from statistics import median

import numpy as np
import score_writing
from benchmark_data import add_arguments, full_path, peer_task
from peers import PEERS, Contender, add_peer_arguments, exported, trained_peer
from processes import rounded
from score import read
from sklearn.metrics import average_precision_score

import icodle
from icodle.data.dataset import load_dataset
from icodle.data.settings import DataSettings
from icodle.reports.tables import NumberText, Table
from icodle.scoring import ANY

MODELS = "bundled", "fast"
SIGNATURES = {"serving_default": "icodle_saved_model", "sentences": "icodle_sentences"}
MODULES = {"predict": "icodle_python", "logits": "icodle_logits"} | SIGNATURES
GIVEN_ENTRIES = {"icodle_python", *SIGNATURES.values()}
WARM_UP = 500


def measures(name: str, entries: list[dict]) -> dict[str, float]:
    analyses = icodle.load(name).analyze_many((each["id"], each["text"]) for each in entries)
    return score_writing.score(entries, [analysis.to_dict() for analysis in analyses])


def accuracy_table(entries: list[dict], models: list[str]) -> Table:
    dictated = list(map(score_writing.unpunctuated, entries))
    columns = [measures(name, each) for name in models for each in (entries, dictated)]
    header = [Path(name).name + suffix for name in models for suffix in ("", ", no punctuation")]
    return Table(["measure", *header], [[key, *(c[key] for c in columns)] for key in columns[0]])


def sentences(entries: list[dict]) -> list[tuple[str, str]]:
    return [(e["text"][s["start"] : s["end"]], s["kind"]) for e in entries for s in e["sentences"]]


def precision(entries: list[dict], scores: Callable[[list[str]], np.ndarray]) -> float:
    """Of a model that is given the sentences."""
    ranked = [pair for pair in sentences(entries) if pair[1] in ("plain", "leaning", "clear")]
    truth = [kind != "plain" for _, kind in ranked]
    return float(average_precision_score(truth, scores([text for text, _ in ranked])))


def ours(
    model: str, entries: list[dict], ways: list[str], stack: ExitStack
) -> Iterator[tuple[Contender, float]]:
    saved_model = cache(lambda: stack.enter_context(exported(model)))
    of_entries = measures(model, entries)["average_precision"]
    for way in ways:
        folder = saved_model() if way in SIGNATURES else Path(model)
        contender = Contender(f"{Path(model).name}, {way}", MODULES[way], folder)
        if way == "logits":
            yield contender, precision(entries, lambda t: icodle.load(model).logits(t)[:, ANY])
        else:
            yield contender, of_entries


def theirs(entries: list[dict], options: argparse.Namespace) -> Iterator[tuple[Contender, float]]:
    files = {part: str(options.data / f"{part}.jsonl") for part in ("train", "dev", "test")}
    files["train"] = [files["train"], str(options.data / "selected.jsonl")]
    task = peer_task(load_dataset(DataSettings.model_validate(files)))
    for module in options.peer or ("tfidf", "minilm"):
        peer = trained_peer(module, task, options)
        yield peer, precision(entries, lambda texts, peer=peer: 1 - peer.scores(texts)[:, 0])


def clock(contender: Contender, warm_up: list[dict], entries: list[dict]) -> list[float]:
    """Seconds of wall time and of CPU, in a new process that has warmed up on other entries."""
    if contender.module in GIVEN_ENTRIES:
        calls = [[entry["text"] for entry in each] for each in (warm_up, entries)]
    else:
        calls = [[text for text, _ in sentences(each)] for each in (warm_up, entries)]
    return json.loads(contender.run("clock", calls).output)[1]


def speed_table(entries: list[dict], models: list[str], options: argparse.Namespace) -> Table:
    warm_up = read(options.data / "train.jsonl")[:WARM_UP]
    with ExitStack() as stack:
        ways = options.via or ["predict"]
        own = [pair for model in models for pair in ours(model, entries, ways, stack)]
        precisions = dict([*own, *theirs(entries, options)])
        # The contenders take turns, so that a busy spell slows them all.
        runs = [[clock(each, warm_up, entries) for each in precisions] for _ in range(options.runs)]
    times = dict(zip(precisions, np.transpose(runs, (1, 2, 0)), strict=True))
    speeds = {each: len(sentences(entries)) / wall for each, (wall, _) in times.items()}
    peers = [each for each in precisions if each.module in PEERS]
    rows = [
        [
            *(each.name, precisions[each], rounded(median(speeds[each]))),
            NumberText(f"{rounded(min(speeds[each]))} to {rounded(max(speeds[each]))}"),
            NumberText(f"{cpu.sum() / wall.sum():.1f}"),
            *(rounded(median(speeds[each]) / median(speeds[peer])) for peer in peers),
        ]
        for each, (wall, cpu) in times.items()
    ]
    header = "model", "average precision", "sentences a second", "slowest to fastest", "cores busy"
    return Table([*header, *(f"times {peer.name.split(',')[0]}" for peer in peers)], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add_arguments(parser)
    add_peer_arguments(parser)
    add = parser.add_argument
    add("--model", action="append", help="a folder, bundled or fast; by default those two")
    add("--via", choices=MODULES, action="append", help="a method or signature; predict by default")
    add("--part", choices=["dev", "test"], default="test")
    add("--runs", type=int, default=5, help="new processes for each contender")
    add("--no-timing", action="store_true")
    options = parser.parse_args()
    models = [name if name in MODELS else str(full_path(name)) for name in options.model or MODELS]
    entries = read(options.data / f"{options.part}.jsonl")
    print(accuracy_table(entries, models).markdown())
    if not options.no_timing:
        print(speed_table(entries, models, options).markdown())


if __name__ == "__main__":
    main()
