"""What peers.py measures of each model, as a table and a figure."""

from dataclasses import dataclass
from itertools import cycle
from statistics import median

from matplotlib.ticker import NullFormatter, StrMethodFormatter
from processes import Usage, rounded

from icodle.reports.charts import COLOURS, Chart, new_figure, styled
from icodle.reports.tables import NumberText, Table


@dataclass(frozen=True)
class Result:
    name: str
    quality: float
    speeds: list[float]
    """Texts a second, in each pass."""
    cores: float
    latency: float
    first: Usage
    bulk_megabytes: int
    size: int

    @property
    def speed(self) -> float:
        return median(self.speeds)


def results_table(results: list[Result], size: int, examples: int) -> Table:
    header = [
        *("model", "quality", "texts a second", "slowest to fastest pass", "cores busy"),
        *("one text, ms", "first result, s", "peak MB, one text", "peak MB, bulk", "size, MB"),
    ]
    rows = [
        [
            *(each.name, each.quality, rounded(each.speed)),
            NumberText(f"{rounded(min(each.speeds))} to {rounded(max(each.speeds))}"),
            *(NumberText(f"{each.cores:.1f}"), rounded(1_000 * each.latency)),
            *(rounded(each.first.seconds), each.first.megabytes, each.bulk_megabytes),
            rounded(each.size / 1e6),
        ]
        for each in results
    ]
    caption = (
        f"Times are medians, from raw text; each pass is {size:,} new sentences. The peers learnt "
        f"from the benchmark's {examples:,} training examples, and icodle's models from whatever "
        "their experiment files name. The SavedModel's quality is that of the model it came from."
    )
    return Table(header, rows, caption)


@styled
def draw(ours: list[Result], peers: list[Result]) -> Chart:
    figure = new_figure(7.2, 3.6)
    axes = figure.subplots()
    for results, colour in ((ours, COLOURS[0]), (peers, COLOURS[1])):
        for each, marker in zip(results, cycle("osD^vPX")):
            axes.scatter(each.speed, each.quality, color=colour, marker=marker, label=each.name)
    figure.legend(loc="outside right center")
    axes.set(xscale="log", xlabel="Sentences a second, from raw text", ylabel="Quality on test")
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.margins(0.12)
    return Chart(figure, "Quality against speed. Higher and further right is better.")
