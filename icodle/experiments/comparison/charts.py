"""The figures of a comparison."""

import numpy as np
from matplotlib.ticker import LogLocator, NullFormatter

from icodle.evaluation import charts
from icodle.evaluation.figures import COLOURS, GREY, Chart, new_figure, styled, tick
from icodle.experiments.comparison.standings import TESTED, Entry, Standing

MOST_ROWS = 40
MOST_LINES = 6


def standing_charts(standing: Standing) -> dict[str, Chart | None]:
    """By file name. Where not all rows fit, those that are best on dev data are drawn."""
    ranked = sorted(standing.distinct, key=lambda entry: -entry.dev_macro_f1)[:MOST_ROWS]
    leaders = {entry.name: entry.answers for entry in ranked[:MOST_LINES]}
    curves = standing.best.answers.curves()
    if len(curves) == 1:
        curves = {name: pair for name, each in leaders.items() for pair in each.curves().values()}
    histories = {entry.name: entry.runs[0].history for entry in ranked}
    matrices = {
        f"confusion-{place}": charts.confusion(entry.answers, entry.name)
        for place, entry in zip(("best", "second"), ranked, strict=False)
    }
    return {
        "spread": spread(ranked),
        "speed": quality_against_speed(ranked),
        "learning-curves": charts.learning_curves(histories),
        "reliability": charts.reliability(leaders),
        "roc": charts.roc(curves),
        "precision-recall": charts.precision_recall(curves),
        **matrices,
    }


@styled
def spread(entries: list[Entry]) -> Chart:
    figure = new_figure(7.5, 1 + 0.28 * len(entries))
    axes = figure.subplots()
    for place, entry in enumerate(entries):
        estimate, runs = entry.estimates[TESTED], entry.samples[TESTED].values[:, :, 0].ravel()
        axes.errorbar(estimate.mean, place, xerr=estimate.margin, fmt="o", color=_colour(place))
        axes.plot(runs, np.full(len(runs), place + 0.28), linestyle="", marker="|", color=GREY)
    axes.set_yticks(range(len(entries)), [tick(entry.name) for entry in entries])
    left, right = axes.get_xlim()
    axes.set(xlabel="test macro F1", xlim=(max(left, -0.02), min(right, 1.02)))
    axes.set_ylim(len(entries) - 0.3, -0.6)
    caption = "Means and intervals, in order of dev macro F1. Each tick is one seed or fold."
    return Chart(figure, caption)


@styled
def quality_against_speed(entries: list[Entry]) -> Chart:
    """Points are numbered, since names would overlap wherever models are alike."""
    figure = new_figure(7.5, max(3.4, 0.5 + 0.19 * len(entries)))
    axes = figure.subplots()
    for place, entry in enumerate(entries):
        point = entry.cost.texts_per_second, entry.estimates[TESTED].mean
        label = f"{place + 1}  {tick(entry.name)}"
        axes.plot(*point, linestyle="", marker="o", color=_colour(place), label=label)
        axes.annotate(str(place + 1), point, (4, 3), textcoords="offset points", size=8)
    speeds = [entry.cost.texts_per_second for entry in entries]
    axes.set(xscale="log", xlim=(min(speeds) / 2, max(speeds) * 2))
    axes.set(xlabel="texts a second", ylabel="test macro F1")
    axes.xaxis.set_major_locator(
        LogLocator(subs=(1, 2, 5) if np.ptp(np.log10(speeds)) < 1 else [1])
    )
    axes.xaxis.set_major_formatter("{x:,g}")
    axes.xaxis.set_minor_formatter(NullFormatter())
    figure.legend(loc="outside right upper", handletextpad=0)
    return Chart(figure, "Quality against speed. Up and to the right is better.")


def _colour(place: int) -> str:
    return COLOURS[1] if place == 0 else COLOURS[0]
