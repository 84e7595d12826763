"""The bundled models and two peers on people's own entries: how right, and how fast.

    python benchmarks/writing.py data/writing [--part dev] [--no-timing]

icodle is given whole entries. The peers are given their sentences ready split, and find no risk.
"""

import argparse
import json
from pathlib import Path
from statistics import median

import score_writing
from benchmark_data import add_arguments, peer_task
from peers import Contender, trained_peer
from processes import rounded
from score import read
from sklearn.metrics import average_precision_score

import icodle
from icodle.data.dataset import load_dataset
from icodle.data.settings import DataSettings
from icodle.reports.tables import NumberText, Table

MODELS = "bundled", "fast"
RUNS = 5


def measures(name: str, entries: list[dict]) -> dict[str, float]:
    analyses = icodle.load(name).analyze_many((each["id"], each["text"]) for each in entries)
    return score_writing.score(entries, [analysis.to_dict() for analysis in analyses])


def accuracy_table(entries: list[dict]) -> Table:
    dictated = list(map(score_writing.unpunctuated, entries))
    columns = [measures(name, each) for name in MODELS for each in (entries, dictated)]
    header = [heading for name in MODELS for heading in (name, f"{name}, no punctuation")]
    return Table(["measure", *header], [[key, *(c[key] for c in columns)] for key in columns[0]])


def sentences(entries: list[dict]) -> list[tuple[str, str]]:
    return [(e["text"][s["start"] : s["end"]], s["kind"]) for e in entries for s in e["sentences"]]


def speed_table(entries: list[dict], options: argparse.Namespace) -> Table:
    """Each pass is a new process that has warmed up on other entries. The contenders take turns."""
    files = {part: str(options.data / f"{part}.jsonl") for part in ("train", "dev", "test")}
    files["train"] = [files["train"], str(options.data / "selected.jsonl")]
    task = peer_task(load_dataset(DataSettings.model_validate(files)))
    warm_up = read(options.data / "train.jsonl")[:500]
    ranked = [pair for pair in sentences(entries) if pair[1] in ("plain", "leaning", "clear")]

    contenders = []
    for name in MODELS:
        calls = [[entry["text"] for entry in each] for each in (warm_up, entries)]
        precision = measures(name, entries)["average_precision"]
        contenders.append((Contender(name, "icodle_python", Path(name)), calls, precision))
    for module in "tfidf", "minilm":
        peer = trained_peer(module, task, options)
        calls = [[text for text, _ in sentences(each)] for each in (warm_up, entries)]
        scores = 1 - peer.scores([text for text, _ in ranked])[:, 0]
        precision = average_precision_score([kind != "plain" for _, kind in ranked], scores)
        contenders.append((peer, calls, float(precision)))

    passes = [
        [json.loads(each.run("clock", calls).output)[1][0] for each, calls, _ in contenders]
        for _ in range(RUNS)
    ]
    rows = []
    for (each, _, precision), seconds in zip(contenders, zip(*passes, strict=True), strict=True):
        speeds = [len(sentences(entries)) / time for time in seconds]
        spread = NumberText(f"{rounded(min(speeds))} to {rounded(max(speeds))}")
        rows.append([each.name, precision, rounded(median(speeds)), spread])
    return Table(["model", "average precision", "sentences a second", "slowest to fastest"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add_arguments(parser)
    parser.add_argument("--part", choices=["dev", "test"], default="test")
    parser.add_argument("--no-timing", action="store_true")
    parser.add_argument("--cache", type=Path, help="where trained peers are kept")
    options = parser.parse_args()
    entries = read(options.data / f"{options.part}.jsonl")
    print(accuracy_table(entries).markdown())
    if not options.no_timing:
        print(speed_table(entries, options).markdown())


if __name__ == "__main__":
    main()
