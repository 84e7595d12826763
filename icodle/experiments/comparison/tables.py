"""The tables of a comparison: for people, and as one sheet for programs."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from icodle.evaluation.confidence import CONFIDENCE
from icodle.evaluation.intervals import TESTED, flat
from icodle.evaluation.metrics import MEASURES, class_key, measure
from icodle.evaluation.summaries import (
    HEADLINE,
    abstention_caveat,
    further_measures,
    interval,
    p_value,
)
from icodle.experiments.comparison.combinations import Combination, section
from icodle.experiments.comparison.leaderboards import Comparison, Entry, Leaderboard
from icodle.experiments.comparison.pairs import pairs
from icodle.forms import display_name
from icodle.reports.tables import Cell, NumberText, Table, percent

MAX_COLUMNS = 4
_PAIRS = {
    "embedding": "Embeddings against each other, with all else the same.",
    "fine-tuning": "Fine-tuned models against those that they started from.",
}


def title(board: Leaderboard) -> str:
    """What sets these test rows apart from the comparison's others, if it has others."""
    first = board.entries[0].combination
    return ", ".join(choice.name for choice in first.choices if section(choice) == "data")


def leaderboard_tables(board: Leaderboard) -> list[Table]:
    further = further_measures([entry.answers for entry in board.shown])
    classes = list(measure(board.best.answers)["classes"])
    return [
        _headline(board),
        *_embedding_by_model(board),
        *_pairs(board),
        *(_estimates(board, headings, caption) for caption, headings in further.items()),
        *(
            _estimates(
                board,
                {class_key(c): display_name(c) for c in classes[start : start + MAX_COLUMNS]},
                "Test F1 of each class.",
            )
            for start in range(0, len(classes), MAX_COLUMNS)
        ),
        _costs(board),
    ]


def failures_table(comparison: Comparison) -> Table:
    rows = [[each.name, "failed", message] for each, message in comparison.failures.items()]
    return Table(["model", "status", "cause"], rows)


def _table(
    board: Leaderboard,
    header: Sequence[str],
    cells: Callable[[Entry], list[Cell]],
    caption: str,
) -> Table:
    rows = [[entry.name, *cells(entry)] for entry in board.shown]
    return Table(["model", *header], rows, caption, board.shown.index(board.best))


def _headline(board: Leaderboard) -> Table:
    def cells(entry: Entry) -> list[Cell]:
        scores = [entry.dev_macro_f1, *(interval(entry.estimates[key]) for key in HEADLINE)]
        if gap := board.gap(entry):
            return [*scores, interval(gap.difference), p_value(gap.p)]
        return [*scores, "best" if entry.outcomes == board.best.outcomes else None, None]

    best = board.best
    seeds, folds = len(best.outcomes), len(best.outcomes[0])
    cut = best.combination.first.experiment.data.folds
    over = ["test writers resampled", f"{seeds} seeds" if seeds > 1 else "one seed"]
    over += [f"{folds} of {cut} folds"] if cut else []
    caption = (
        f"Means on {len(best.answers.ids):,} test rows, with {CONFIDENCE:.0%} intervals "
        f"({'; '.join(over)}). The best row is chosen on dev macro F1. The gap to it is in test "
        "macro F1, and p is from a paired test, adjusted by Holm's method."
    )
    if any(entry.combination.fixed for entry in board.entries):
        caption += " A row with no dev score was not trained here, and is never chosen."
    header = ["dev macro F1", *HEADLINE.values(), "gap", "p"]
    return replace(_table(board, header, cells, caption), caveats=[*caveats(board)])


def caveats(board: Leaderboard) -> Iterator[str]:
    """Rows that share their test rows may still differ in their training rows."""
    best = board.best
    yield from dict.fromkeys(each for entry in board.shown for each in entry.runs[0].caveats)
    if math.isnan(best.estimates[TESTED].low):
        yield "One writer wrote most of the test rows, so there are no intervals or tests."
    elif len(best.outcomes) == 1:
        yield (
            "With one seed, the intervals and p leave out the luck of training: a gap between "
            "networks may not hold for another seed. List three or more under compare.seed."
        )
    if len(best.outcomes[0]) > 1:
        yield "One fold's dev rows are another's test rows, which slightly favours the best row."
    if abstentions := abstention_caveat(measure(best.answers), "test"):
        yield f"For {best.name}: {abstentions}"


def _estimates(board: Leaderboard, headings: dict[str, str], caption: str) -> Table:
    def cells(entry: Entry) -> list[Cell]:
        return [interval(entry.estimates.get(key)) for key in headings]

    return _table(board, list(headings.values()), cells, caption)


def _pairs(board: Leaderboard) -> Iterator[Table]:
    how = "The gap is in test macro F1, and p is from a paired test, adjusted by Holm's method."
    for kind, own in pairs(board).items():
        rows = [[a.name, b.name, interval(gap.difference), p_value(gap.p)] for a, b, gap in own]
        yield Table(["model", "against", "gap", "p"], rows, f"{_PAIRS[kind]} {how}")


def pairs_sheet(comparison: Comparison) -> Table:
    rows: list[list[Cell]] = [
        [kind, a.name, b.name, *flat({"gap": gap.difference}).values(), gap.p]
        for board in comparison.leaderboards
        for kind, own in pairs(board).items()
        for a, b, gap in own
    ]
    return Table(["test", "name", "against", "gap", "gap_low", "gap_high", "p_value"], rows)


def _costs(board: Leaderboard) -> Table:
    def cells(entry: Entry) -> list[Cell]:
        if not entry.cost:
            return [None] * 4
        seconds = None if entry.combination.fixed else NumberText(f"{entry.seconds:,.1f}")
        size = NumberText(f"{entry.cost.megabytes:,.2f}")
        return [percent(entry.coverage), seconds, round(entry.cost.texts_per_second), size]

    caption = (
        "Coverage is of training tokens. Speed and size are those of the saved model, without "
        "the risk detector or the SavedModel."
    )
    header = ["coverage", "training (s)", "texts a second", "size (MB)"]
    return _table(board, header, cells, caption)


def _embedding_by_model(board: Leaderboard) -> list[Table]:
    """Only where both are varied. Any other varied key stays with the embedding."""
    grid: dict[str, dict[str, NumberText | None]] = {}
    for entry in board.entries:
        choices = entry.combination.choices
        if {"embedding", "model"} <= set(map(section, choices)):
            row = ", ".join(each.name for each in choices if section(each) != "model")
            column = ", ".join(each.name for each in choices if section(each) == "model")
            grid.setdefault(row, {})[column] = interval(entry.estimates[TESTED])
    columns = list(dict.fromkeys(column for cells in grid.values() for column in cells))
    caption = "Test macro F1, by embedding and model."
    if len(columns) > max(len(grid), MAX_COLUMNS):
        rows = [[column, *(cells.get(column) for cells in grid.values())] for column in columns]
        return [Table(["model", *grid], rows, caption)]
    rows = [[row, *map(cells.get, columns)] for row, cells in grid.items()]
    return [Table(["embedding", *columns], rows, caption)] if grid else []


def sheet(comparison: Comparison) -> Table:
    """A row for each combination, with every figure in a column of its own."""
    results: dict[Combination, dict[str, Cell]] = {
        entry.combination: {"status": "ok", "test_set": number, **_record(entry, board)}
        for number, board in enumerate(comparison.leaderboards, 1)
        for entry in board.entries
    }
    for combination, message in comparison.failures.items():
        results[combination] = {"status": "failed", "error": message}
    keys = [choice.key for choice in comparison.combinations[0].choices]
    records = [_settings(each, keys) | results[each] for each in comparison.combinations]
    leading = ["name", *keys, "status", *MEASURES]
    header = list(dict.fromkeys([*leading, *(key for record in records for key in record)]))
    header.sort(key=lambda key: key == "error")
    return Table(header, [[record.get(key) for key in header] for record in records])


def _settings(combination: Combination, keys: list[str]) -> dict[str, Cell]:
    kind = None if combination.fixed else combination.first.experiment.model.type
    implied = {key: kind for key in keys if key in ("model", "model.type")}
    return {"name": combination.name, **implied, **{c.key: c.cell for c in combination.choices}}


def _record(entry: Entry, board: Leaderboard) -> dict[str, Cell]:
    gap = board.gap(entry)
    estimates = entry.estimates | ({"gap": gap.difference} if gap else {})
    record: dict[str, Cell] = {
        "best": int(entry is board.best),
        "runs": len(entry.runs),
        "dev_macro_f1": entry.dev_macro_f1,
        "p_value": gap.p if gap else None,
        **entry.answers.abstentions,
        "coverage": entry.coverage,
        "training_seconds": entry.seconds,
        "texts_per_second": entry.cost.texts_per_second if entry.cost else None,
        "size_mb": entry.cost.megabytes if entry.cost else None,
    }
    return record | flat(estimates)
