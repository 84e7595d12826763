"""The look of every figure. Draw in a function marked `@styled`, starting from `new_figure`."""

import io
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import matplotlib
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from icodle.forms import display_name

P = ParamSpec("P")
T = TypeVar("T")

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#222222")
GREY = "#8a8f98"
_STYLE: Any = {
    "axes.prop_cycle": cycler(linestyle=["-", "--", ":", "-."]) * cycler(color=COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.titlesize": 10,
    "grid.color": "#e8eaed",
    "font.size": 9,
    "legend.frameon": False,
    "legend.fontsize": 8,
    "savefig.dpi": 200,
    # Labels are users' text. This also means that a log axis needs a plain formatter.
    "text.parse_math": False,
    "text.usetex": False,
    # Publishers refuse Type 3 fonts, and a browser has more scripts than matplotlib's font.
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "icodle",
}
_UNDATED: dict[str, Any] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def styled(draw: Callable[P, T]) -> Callable[P, T]:
    """Apply the style while `draw` runs, and leave the caller's own settings alone."""

    @wraps(draw)
    def within_style(*args: P.args, **kwargs: P.kwargs) -> T:
        with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")
            return draw(*args, **kwargs)

    return within_style


def new_figure(width: float = 4.6, height: float = 3.4) -> Figure:
    """Sizes are in inches. Two figures of the default width fit side by side in a page."""
    return Figure((width, height), layout="constrained")


def legend(axes: Axes, names: Sequence[str]) -> None:
    """Under the plot, where it hides nothing. It names the first lines that were drawn."""
    figure = axes.get_figure(root=True)
    assert figure
    columns = 2 if max(map(len, names)) < 30 else 1
    figure.set_figheight(figure.get_figheight() + 0.17 * -(-len(names) // columns))
    figure.legend(axes.lines[: len(names)], names, loc="outside lower center", ncols=columns)


def short_label(label: str, max_length: int = 44) -> str:
    """A label's name, short enough to leave room for the plot. Names often differ at the end."""
    name = " ".join("".join(c if c.isprintable() else " " for c in display_name(label)).split())
    start = max_length * 5 // 9
    return name if len(name) <= max_length else f"{name[:start]}…{name[start + 1 - max_length :]}"


@dataclass(frozen=True)
class Chart:
    figure: Figure
    caption: str

    @styled
    def image(self, format: str) -> bytes:
        """As svg, pdf or png."""
        file = io.BytesIO()
        self.figure.savefig(file, format=format, metadata=_UNDATED.get(format))
        return file.getvalue()
