"""What `icodle data check` prints. It cites rows by id, and never shows their text."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from icodle.data.agreement import agreement
from icodle.data.dataset import PARTS, left_out, make_dataset, read_parts
from icodle.data.duplicates import clusters, duplicate_key, near_duplicates
from icodle.data.labels import LabelSet, find_labels, main_class, spell_labels
from icodle.data.leaks import cite, find_leaks
from icodle.data.rows import Row
from icodle.data.settings import DataSettings
from icodle.output.columns import aligned
from icodle.text.sentences import MAX_WORDS, is_short

FEW_ROWS = 10

Parts = Mapping[str, Sequence[Row]]


def check_experiment(settings: DataSettings) -> Iterator[str]:
    """The lines of a report on the very parts that training would use."""
    dataset = make_dataset(read_parts(settings), settings)
    yield from _report(dataset.labels, dataset.parts)
    yield from left_out(dataset)


def check_source(settings: DataSettings) -> Iterator[str]:
    """The lines of a report on one source as it stands, which may be too small to train on."""
    rows = read_parts(settings)
    labels = find_labels(rows)
    labelled = spell_labels(rows, labels)
    shown = labelled or [replace(row, labels=("(blank)",)) for row in rows]
    names = {part: part for part in PARTS} | {
        None: "unsplit" if any(r.part for r in shown) else "rows"
    }
    parts = {name: [row for row in shown if row.part == part] for part, name in names.items()}
    yield from _report(labels, {name: own for name, own in parts.items() if own})
    if not labelled:
        yield "No row has a label. If a column holds them, name it with --labels, or use --votes."
    elif blank := [row.id for row in rows if row.labels is None and not row.votes]:
        yield f"Blank labels: {len(blank):,} ({cite(blank)}). Training leaves these rows out."


def _report(labels: LabelSet, parts: Parts) -> Iterator[str]:
    rows = [row for own in parts.values() for row in own]
    yield from _balance(labels, parts)
    yield ""
    yield from _agreement(labels, rows)
    yield from _lengths(labels, rows)
    if groups := Counter(row.group for row in rows if row.group):
        yield f"Groups: {len(groups):,}; rows in the largest: {max(groups.values()):,}"
    yield from _duplicates(rows)
    if len(parts) > 1:
        yield from [f"Leak: {leak}" for leak in find_leaks(parts)] or ["Leaks: 0"]
    learnt = Counter(map(main_class, parts.get("train", rows)))
    if few := [name for name in labels.classes if learnt[name] < FEW_ROWS]:
        yield f"Under {FEW_ROWS} rows to learn from: {', '.join(few)}"


def _balance(labels: LabelSet, parts: Parts) -> Iterator[str]:
    """A table of rows by main label and part."""
    counts = [Counter(map(main_class, rows)) for rows in parts.values()]
    overall = sum(counts, Counter[str]())
    table = [["label", *parts, "share"]]
    for name in labels.classes or overall:
        share = overall[name] / overall.total()
        table.append([name, *(f"{each[name]:,}" for each in counts), f"{share:.1%}"])
    table.append(["total", *(f"{each.total():,}" for each in counts)])
    yield from aligned(table)


def _agreement(labels: LabelSet, rows: Sequence[Row]) -> Iterator[str]:
    if not (found := agreement(rows)).rows:
        return
    yield f"Raters' agreement, on the {found.rows:,} rows that have two raters or more:"
    alphas = [(name, found.labels.get(name)) for name in labels.classes]
    cells = [
        (n, "-" if a is None else f"{a:.3f}") for n, a in [*alphas, ("overall", found.overall)]
    ]
    yield from aligned([("label", "Krippendorff's alpha"), *cells])
    if found.assumed:
        yield (
            "Each vote is taken to be one rater. If a rater could choose several labels, these are "
            'too low: give their number in a column called "raters".'
        )
    yield ""


def _lengths(labels: LabelSet, rows: Sequence[Row]) -> Iterator[str]:
    words = [len(row.text.split()) for row in rows]
    least, median, high, most = np.percentile(words, [0, 50, 95, 100], method="nearest")
    yield f"Words in a row: least {least:,}, median {median:,}, 95% {high:,}, most {most:,}"
    unusable = [row.id for row in rows if row.labels and not row.span and not is_short(row.text)]
    if labels.are_forms and unusable:
        yield (
            f"Over {MAX_WORDS} words with no span: {len(unusable):,} ({cite(unusable)}). "
            "A sentence model cannot learn from these."
        )


def _duplicates(rows: Sequence[Row]) -> Iterator[str]:
    texts = [row.text for row in rows]
    alike = _sets(rows, clusters(len(rows), near_duplicates(texts)).tolist())
    findings = {
        "Sets of duplicates": _sets(rows, map(duplicate_key, texts)),
        "Sets of near-duplicates": [
            s for s in alike if len({duplicate_key(row.text) for row in s}) > 1
        ],
        "Sets with conflicting labels": [s for s in alike if len(set(map(main_class, s))) > 1],
    }
    for name, sets in findings.items():
        examples = [" and ".join(_differing(each)) for each in sets]
        yield f"{name}: {len(sets):,}" + (f" ({cite(examples)})" if sets else "")


def _sets(rows: Sequence[Row], keys: Iterable[object]) -> list[list[Row]]:
    """The rows that share a key with another."""
    found = defaultdict(list)
    for row, key in zip(rows, keys, strict=True):
        found[key].append(row)
    return [each for each in found.values() if len(each) > 1]


def _differing(rows: Sequence[Row]) -> tuple[str, str]:
    """The ids of two of the rows, with different labels if there are such."""
    first, *rest = rows
    return first.id, max(rest, key=lambda row: main_class(row) != main_class(first)).id
