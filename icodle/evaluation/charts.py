"""Figures of a model's training and of its answers."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.ticker import MaxNLocator
from sklearn import metrics

from icodle.evaluation.metrics import Evaluation
from icodle.reports.charts import GREY, Chart, legend, new_figure, short_label, styled
from icodle.training.fitted import Epoch

MAX_CLASSES = 20
MAX_LINES = 10
Curves = Mapping[str, tuple[np.ndarray, np.ndarray]]
"""Truths and scores, by the name of their line."""


@styled
def learning_curves(histories: Mapping[str, Sequence[Epoch]]) -> Chart | None:
    """One history gives its training and dev losses, and several their dev losses."""
    lines = {name: [e.dev_loss for e in each] for name, each in histories.items() if each}
    if not lines:
        return None
    model = ""
    if len(histories) == 1:
        ((model, history),) = histories.items()
        lines = {"dev": [e.dev_loss for e in history], "train": [e.loss for e in history]}
    lines = dict(list(lines.items())[:MAX_LINES])
    figure = new_figure()
    axes = figure.subplots()
    for name, losses in lines.items():
        lowest = [] if len(histories) == 1 and name == "train" else [int(np.argmin(losses))]
        axes.plot(range(1, len(losses) + 1), losses, marker="o", markevery=lowest)
    axes.set(xlabel="epoch", ylabel="loss" if len(histories) == 1 else "dev loss")
    axes.set_title(short_label(model))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    legend(axes, [short_label(name) for name in lines])
    return Chart(figure, "Learning curves. A dot marks the lowest dev loss, after calibration.")


@styled
def confusion(evaluation: Evaluation, name: str) -> Chart:
    seen = np.bincount(np.concatenate([evaluation.truth, evaluation.predicted]))
    shown = np.sort(np.argsort(-seen, kind="stable")[: min(MAX_CLASSES, np.count_nonzero(seen))])
    size = len(seen)
    pairs = np.bincount(evaluation.truth * size + evaluation.predicted, minlength=size**2)
    whole = pairs.reshape(size, size)
    counts = whole[np.ix_(shown, shown)]
    shares = counts / whole[shown].sum(axis=1, keepdims=True).clip(min=1)
    names = [short_label(evaluation.classes[number]) for number in shown]
    side = 1.6 + 0.33 * len(shown) + 0.055 * max(map(len, names))
    figure = new_figure(max(4.6, side), max(3.4, side * 0.85))
    axes = figure.subplots()
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto", interpolation="none")
    for (row, column), count in np.ndenumerate(counts):
        colour = "white" if shares[row, column] > 0.6 else "black" if count else GREY
        axes.text(column, row, str(count), ha="center", va="center", color=colour, size=8)
    axes.set_xticks(range(len(names)), names)
    if max(map(len, names)) > 4:
        for label in axes.get_xticklabels():
            label.set(rotation=40, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(names)), names)
    axes.set(xlabel="predicted", ylabel="true", title=short_label(name))
    axes.grid(False)
    some = f" Only {MAX_CLASSES} classes are shown." if counts.sum() < whole.sum() else ""
    return Chart(figure, f"Confusion matrix of {name}, shaded by share of the true class.{some}")


@styled
def roc(curves: Curves, model: str = "") -> Chart | None:
    """`model` is for the title, where the lines are not named for their models."""
    lines = {
        f"{short_label(name)} ({metrics.roc_auc_score(*pair):.2f})": metrics.roc_curve(*pair)[:2]
        for name, pair in _commonest(curves).items()
    }
    caption = "ROC curves, with their areas. The diagonal is chance."
    x, y = "false positive rate", "true positive rate"
    return _unit_square(lines, model, x, y, caption, diagonal=True)


@styled
def precision_recall(curves: Curves, model: str = "") -> Chart | None:
    lines = {}
    for name, pair in _commonest(curves).items():
        precision, recall, _ = metrics.precision_recall_curve(*pair)
        area = metrics.average_precision_score(*pair)
        lines[f"{short_label(name)} ({area:.2f})"] = recall, precision
    caption = "Precision against recall, with the average precision."
    return _unit_square(lines, model, "recall", "precision", caption, drawstyle="steps-post")


@styled
def reliability(evaluations: Mapping[str, Evaluation], model: str = "") -> Chart | None:
    lines = {}
    for name, evaluation in evaluations.items():
        confidence, hits, rows = evaluation.reliability(evaluation.unit_weights)
        used = rows > 0
        lines[short_label(name)] = confidence[used] / rows[used], hits[used] / rows[used]
    caption = "Reliability. A point below the diagonal is overconfident, or rests on few rows."
    axis = "probability of the likeliest class"
    return _unit_square(lines, model, axis, "share right", caption, diagonal=True, marker=".")


def _commonest(curves: Curves) -> Curves:
    return dict(sorted(curves.items(), key=lambda each: -each[1][0].sum())[:MAX_LINES])


def _unit_square(
    lines: Mapping[str, Sequence[np.ndarray]],
    model: str,
    x: str,
    y: str,
    caption: str,
    *,
    diagonal: bool = False,
    marker: str = "",
    drawstyle: str = "default",
) -> Chart | None:
    if not lines:
        return None
    figure = new_figure()
    axes = figure.subplots()
    for points in lines.values():
        axes.plot(*points, marker=marker, drawstyle=drawstyle, linewidth=1.3)
    if diagonal:
        axes.plot([0, 1], [0, 1], color=GREY, linestyle=":", linewidth=1)
    axes.set(xlabel=x, ylabel=y, xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), title=short_label(model))
    legend(axes, list(lines))
    return Chart(figure, caption)
