"""The report's figures."""

import io
from base64 import b64encode
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import matplotlib
import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter
from wordcloud import WordCloud

from icodle.reports.charts import COLOURS, GREY, Chart, legend, new_figure, short_label, styled
from icodle.trends.findings import Comparison, Findings
from icodle.trends.words import Cloud

WIDTH = 4.9
"""In inches. Its labels can be read on a phone, and two fit side by side in a page."""
_PANELS_IN_A_CHART = 6
_FONT = str(Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf"))
_CLOUD = Markup(
    '<span class="cloud"><b>{}</b><img alt="{}" width="240" height="130" '
    'src="data:image/webp;base64,{}"></span>'
)
_short = partial(short_label, max_length=26)


@styled
def prevalence(found: Findings) -> Chart:
    drawn, overall = found.drawn, found.overall
    figure = new_figure(WIDTH, 0.7 + 0.27 * len(drawn))
    axes = figure.subplots()
    if found.metadata.is_diary:
        axes.barh(range(len(drawn)), overall.value[drawn], 0.62, color="#cfe3f1")
    else:
        _boxes(axes, [found.everyone.values[:, measure] for measure in drawn])
    _means(axes, np.array([overall.value, overall.low, overall.high])[:, drawn])
    _rows(axes, [found.name(measure) for measure in drawn])
    some = " Only the commonest are drawn." * (not set(drawn) >= set(found.tally.labels))
    return Chart(figure, _key(found, f"each {found.noun}") + some)


def by_group(found: Findings, comparison: Comparison) -> Iterator[Chart]:
    key = _key(found, f"each {found.noun}, by {comparison.grouping.title}")
    for start in range(0, len(found.drawn), _PANELS_IN_A_CHART):
        figure = _panels(found, comparison, found.drawn[start : start + _PANELS_IN_A_CHART])
        yield Chart(figure, "Continued." if start else f"{key} Each panel has its own scale.")


@styled
def _panels(found: Findings, comparison: Comparison, drawn: Sequence[int]) -> Figure:
    names = comparison.grouping.names
    margin = 0.25 + 0.085 * max(len(_short(name)) for name in names)
    columns = min(len(drawn), 2 if margin < WIDTH / 4 else 1)
    rows, panel_height = -(-len(drawn) // columns), 0.1 + 0.22 * len(names)
    figure = new_figure(WIDTH, height := rows * (panel_height + 0.65))
    # Fitting so many panels automatically would take as long as drawing them.
    figure.set_layout_engine(None)
    edges = margin / WIDTH, 0.35 / height, 1 - 0.25 / WIDTH, 1 - 0.3 / height
    figure.subplots_adjust(*edges, wspace=0.25, hspace=0.65 / panel_height)
    for panel, measure in enumerate(drawn):
        axes = figure.add_subplot(rows, columns, panel + 1)
        axes.set_title(_short(found.name(measure)), y=1, size=9)
        if not found.metadata.is_diary:
            _boxes(axes, [sample.values[:, measure] for sample in comparison.samples])
        _means(axes, np.array([(m.value, m.low, m.high) for m in comparison.means])[..., measure].T)
        _rows(axes, names, named=panel % columns == 0)
    return figure


@styled
def timeline(found: Findings, comparison: Comparison | None = None) -> Chart:
    """The first measure over time: for everyone with its interval, or else for each group.

    Where every post has one of several labels, everyone's figure has a line for each.
    """
    figure = new_figure(WIDTH, 2.6)
    axes = figure.subplots()
    caption = f"{found.name(0)}: the share of {found.posts} in each {_period(found)}"
    if comparison:
        grouping = comparison.grouping
        for group in range(len(grouping.names)):
            means = found.over_time(grouping.of_post == group)
            axes.plot([each.value[0] for each in means], marker="o", markersize=3, clip_on=False)
        legend(axes, [_short(name) for name in grouping.names])
        caption += f", by {grouping.title}."
    elif len(found.tally.labels) > 1 and 0 in found.tally.labels:
        lines = found.drawn[: len(COLOURS)]
        values = [each.value[lines] for each in found.over_time()]
        axes.plot(values, marker="o", markersize=3, clip_on=False)
        legend(axes, [_short(found.name(measure)) for measure in lines])
        caption = f"The commonest labels: their shares of {found.posts} in each {_period(found)}."
    else:
        value, low, high = np.array([(m.value, m.low, m.high) for m in found.over_time()])[..., 0].T
        axes.fill_between(range(len(value)), low, high, color=COLOURS[0], alpha=0.13, linewidth=0)
        axes.plot(value, marker="o", markersize=4, clip_on=False)
        caption += ", with its 95% interval. A gap is a time with nothing to read."
    axes.set_ylim(0, np.clip(1.1 * axes.get_ylim()[1], 0.05, 1))
    _percents(axes.yaxis, 5)
    _dates(axes, found, 4)
    return Chart(figure, caption)


@styled
def calendar(found: Findings) -> Chart | None:
    labels = [measure for measure in found.drawn if measure in found.tally.labels]
    if len(labels) < 2:
        return None
    values = np.array([each.value[labels] for each in found.over_time()]).T
    figure = new_figure(WIDTH, 0.7 + 0.26 * len(labels))
    axes = figure.subplots()
    colours = matplotlib.colormaps["Blues"].with_extremes(bad="#dfdcd6")
    top = max(np.nanmax(values, initial=0), 0.04)
    cells = axes.imshow(values, colours, vmin=0, vmax=top, aspect="auto", interpolation="none")
    figure.colorbar(
        cells,
        format=PercentFormatter(1, decimals=0),
        ticks=MaxNLocator(4, steps=[1, 2, 5, 10]),
        pad=0.015,
        aspect=14,
    )
    axes.set_yticks(range(len(labels)), [_short(found.name(measure)) for measure in labels])
    axes.grid(False)
    _dates(axes, found, 3)
    return Chart(
        figure,
        f"The share of {found.posts} that show each {found.noun}, in each {_period(found)}. "
        "Grey is a time with nothing to read.",
    )


def cloud(title: str, words: Cloud) -> Markup:
    """Laid out small, which is the slow part, and drawn at twice the size."""
    leading = list(words)[: -(-len(words) // 4)]
    drawn = WordCloud(
        _FONT,
        *(240, 130),
        scale=2,
        max_font_size=32,
        min_font_size=9,
        font_step=2,
        margin=4,
        prefer_horizontal=1,
        background_color="white",
        color_func=lambda word, **_: COLOURS[0] if word in leading else "#565e69",
        random_state=0,
    ).generate_from_frequencies(words)
    file = io.BytesIO()
    drawn.to_image().save(file, "webp", method=0)
    return _CLOUD.format(title, ", ".join(words), b64encode(file.getvalue()).decode())


def _key(found: Findings, what: str) -> str:
    if found.metadata.is_diary:
        return f"The share of entries that show {what}. The line is its 95% interval."
    return (
        f"The share of a person's posts that show {what}. A box holds the middle half of the "
        "people, and its whiskers 90%. The orange dot is their mean, with its 95% interval."
    )


def _boxes(axes: Axes, samples: Sequence[np.ndarray]) -> None:
    """All of a plot's boxes in three calls, since `boxplot` makes five lines for each."""
    rows = np.flatnonzero([len(sample) for sample in samples])
    if len(rows):
        quantiles = [np.percentile(samples[row], [5, 25, 50, 75, 95]) for row in rows.tolist()]
        least, low, median, high, most = np.transpose(quantiles)
        axes.hlines(rows, least, most, GREY, linewidth=1, zorder=1)
        axes.barh(rows, high - low, 0.62, low, color="#cfe3f1", edgecolor=GREY, linewidth=0.6)
        axes.vlines(median, rows - 0.31, rows + 0.31, COLOURS[0], linewidth=1.6, clip_on=False)


def _means(axes: Axes, intervals: np.ndarray) -> None:
    value, low, high = intervals
    axes.hlines(range(len(value)), low, high, COLOURS[1], linewidth=1.4)
    axes.plot(value, range(len(value)), "o", color=COLOURS[1], markersize=4, clip_on=False)


def _rows(axes: Axes, names: Sequence[str], named: bool = True) -> None:
    ticks = [_short(name) for name in names if named]
    axes.set_yticks(range(len(ticks)), ticks)
    axes.set(ylim=(len(names) - 0.4, -0.6), xlim=(0, np.clip(axes.get_xlim()[1], 0.03, 1)))
    _percents(axes.xaxis, 4)
    axes.grid(False, axis="y")


def _percents(axis: Axis, max_ticks: int) -> None:
    axis.set_major_locator(MaxNLocator(max_ticks, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(PercentFormatter(1, decimals=0))


def _dates(axes: Axes, found: Findings, max_ticks: int) -> None:
    assert found.periods
    names = found.periods.names
    step = -(-len(names) // max_ticks)
    axes.set_xticks(range(0, len(names), step), names[::step])
    axes.set_xlim(-0.5, len(names) - 0.5)


def _period(found: Findings) -> str:
    assert found.periods
    return found.periods.title
