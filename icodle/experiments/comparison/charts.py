"""The figures of a comparison."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, NullFormatter

from icodle.evaluation import charts
from icodle.evaluation.intervals import TESTED
from icodle.experiments.comparison.leaderboards import Entry, Leaderboard
from icodle.reports.charts import COLOURS, GREY, Chart, new_figure, short_label, styled

MAX_ROWS = 40
MAX_LINES = 6
# Where a number may stand, in points from its dot: rings, the nearest first.
_OFFSETS = np.array(
    [
        (radius * np.cos(angle), radius * np.sin(angle))
        for radius in range(9, 100, 8)
        for angle in np.pi / 4 + np.linspace(0, 2 * np.pi, radius, endpoint=False)
    ]
)
_FROM_NUMBER, _FROM_DOT = (12, 9), (8, 6)
"""How far a number keeps from the middle of another mark: across, or else up and down."""


def leaderboard_charts(board: Leaderboard) -> dict[str, Chart | None]:
    """By file name. Where not all rows fit, those that are best on dev data are drawn."""
    fixed = [entry for entry in board.distinct if entry.combination.fixed]
    trained = [entry for entry in board.distinct if entry not in fixed]
    ranked = sorted(trained, key=lambda entry: -entry.dev_macro_f1)[:MAX_ROWS]
    leaders = {entry.name: entry.answers for entry in (*ranked[:MAX_LINES], *fixed)}
    curves, title = board.best.answers.curves(), _title(board.best)
    if len(curves) == 1:
        curves = {name: pair for name, each in leaders.items() for pair in each.curves().values()}
        title = ""
    histories = {entry.name: entry.runs[0].history for entry in ranked}
    matrices = {
        f"confusion-{place}": charts.confusion(entry.answers, _title(entry))
        for place, entry in zip(("best", "second"), ranked, strict=False)
    }
    return {
        "spread": spread(ranked + fixed),
        "speed": quality_against_speed([entry for entry in ranked + fixed if entry.cost]),
        "learning-curves": charts.learning_curves(histories),
        "reliability": charts.reliability(
            {k: v for k, v in leaders.items() if v.has_probabilities}
        ),
        "roc": charts.roc(curves, title),
        "precision-recall": charts.precision_recall(curves, title),
        **matrices,
    }


def _title(entry: Entry) -> str:
    """A figure stands alone, and a row may be named only for its embedding or a setting."""
    kind = entry.combination.first.experiment.model.type
    is_named = entry.combination.reference or kind in entry.name
    return entry.name if is_named else f"{kind}, {entry.name}"


@styled
def spread(entries: list[Entry]) -> Chart:
    figure = new_figure(7.5, 1 + 0.28 * len(entries))
    axes = figure.subplots()
    for place, entry in enumerate(entries):
        estimate, runs = entry.estimates[TESTED], entry.samples[TESTED].values[:, :, 0].ravel()
        axes.hlines(place, estimate.low, estimate.high, _colour(place))
        axes.plot(estimate.mean, place, "o", color=_colour(place))
        axes.plot(runs, np.full(len(runs), place + 0.28), linestyle="", marker="|", color=GREY)
    axes.set_yticks(range(len(entries)), [short_label(entry.name) for entry in entries])
    left, right = axes.get_xlim()
    axes.set(xlabel="test macro F1", xlim=(max(left, -0.02), min(right, 1.02)))
    axes.set_ylim(len(entries) - 0.3, -0.6)
    caption = "Means and intervals, with trained rows in order of dev macro F1. A tick is one run."
    return Chart(figure, caption)


@styled
def quality_against_speed(entries: list[Entry]) -> Chart:
    """Points are numbered, since names would overlap wherever models are alike."""
    figure = new_figure(7.5, max(3.4, 0.5 + 0.19 * len(entries)))
    axes = figure.subplots()
    speeds = [entry.cost.texts_per_second for entry in entries if entry.cost]
    points = np.column_stack([speeds, [entry.estimates[TESTED].mean for entry in entries]])
    for place, (entry, point) in enumerate(zip(entries, points, strict=True)):
        label, colour = f"{place + 1}  {short_label(entry.name)}", _colour(place)
        axes.plot(
            *point, "o", color=colour, mec="white", mew=0.5, label=label, zorder=4 - bool(place)
        )
    axes.margins(y=0.12)
    axes.set(xscale="log", xlim=(min(speeds) / 2, max(speeds) * 2))
    axes.set(xlabel="texts a second", ylabel="test macro F1")
    axes.xaxis.set_major_locator(
        LogLocator(subs=(1, 2, 5) if np.ptp(np.log10(speeds)) < 1 else [1])
    )
    axes.xaxis.set_major_formatter("{x:,g}")
    axes.xaxis.set_minor_formatter(NullFormatter())
    figure.legend(loc="outside right upper", handletextpad=0)
    # Numbers are placed by distances on the page, so the layout must not change after this.
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    _number(axes, points, 72 / figure.dpi)
    return Chart(figure, "Quality against speed. Up and to the right is better.")


def _number(axes: Axes, points: np.ndarray, points_a_pixel: float) -> None:
    """Each number takes the nearest free spot, and has a line to its dot if it is in a crowd."""
    dots = axes.transData.transform(points) * points_a_pixel
    low, high = axes.bbox.get_points() * points_a_pixel
    numbers = np.empty((0, 2))
    for number, (point, dot) in enumerate(zip(points, dots, strict=True), 1):
        spots = dot + _OFFSETS
        free = ((low + _FROM_DOT < spots) & (spots < high - _FROM_DOT)).all(axis=1)
        for marks, distance in ((dots, _FROM_DOT), (numbers, _FROM_NUMBER)):
            free &= (abs(spots[:, None] - marks) > distance).any(axis=2).all(axis=1)
        spot = spots[free.argmax()]
        numbers = np.vstack([numbers, spot])
        crowded = (np.hypot(*(dots - spot).T) < np.hypot(*(dot - spot)) + 4).sum() > 1
        line = {"arrowstyle": "-", "color": GREY, "linewidth": 0.5, "shrinkA": 0, "shrinkB": 2}
        axes.annotate(
            str(number),
            point,
            spot - dot,
            textcoords="offset points",
            size=8,
            ha="center",
            va="center",
            bbox={"pad": 0, "color": "none"},
            arrowprops=line if crowded else None,
        )


def _colour(place: int) -> str:
    return COLOURS[1] if place == 0 else COLOURS[0]
