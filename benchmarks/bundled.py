"""The figures of the bundled model's card, for it or for any model of the ten forms.

    python benchmarks/bundled.py [--model DIR] [--part dev]

It needs only the corpus. `peers.py` measures quality on the benchmark.
"""

import argparse

import numpy as np

import icodle
from icodle.data import corpus
from icodle.reports.tables import Table

NEAR_MISSES = ("trigger", "feeling", "setback", "rational", "negated", "disowned", "abuse")


def corpus_tables(model: icodle.Model, part: str) -> list[Table]:
    items = corpus.items(part)
    outputs = model.predict([item.text for item in items])
    flagged, risk = outputs["flagged"], outputs["risk"]
    kinds = np.array(["entry" if item.entry else item.kind for item in items])
    main = np.array([item.labels[0] if item.labels else "" for item in items])
    named = np.array(
        [name in item.labels for name, item in zip(outputs["label"], items, strict=True)]
    )

    def rates(chosen: np.ndarray, *marks: np.ndarray) -> list:
        return [int(chosen.sum()), *(float(mark[chosen].mean()) for mark in marks)]

    groups = {"distorted": ["distorted"], "all near misses": NEAR_MISSES}
    groups |= {kind: [kind] for kind in (*NEAR_MISSES, "everyday", "risk", "idiom", "loss")}
    by_kind = [[name, *rates(np.isin(kinds, each), flagged, risk)] for name, each in groups.items()]
    by_form = [
        [form, *rates((main == form) & (kinds == "distorted"), flagged, named)]
        for form in model.labels
    ]
    found, distorted = flagged[kinds == "entry"], main[kinds == "entry"] != ""
    f1 = 2 * (found & distorted).sum() / (found.sum() + distorted.sum())
    return [
        Table(
            ["kind", "sentences", "flagged", "marked as risk"],
            by_kind,
            f"On the {len(found)} sentences of whole entries, F1 is {f1:.3f}.",
        ),
        Table(["main form", "sentences", "flagged", "rightly named"], by_form),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--model", help="a model folder; the bundled model by default")
    parser.add_argument("--part", choices=["dev", "test"], default="test")
    options = parser.parse_args()
    for table in corpus_tables(icodle.load(options.model), options.part):
        print(table.markdown())


if __name__ == "__main__":
    main()
