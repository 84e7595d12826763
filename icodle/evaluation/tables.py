"""One table of results, in each of the forms that people read."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path

from markupsafe import Markup
from rich import box
from rich.console import Console
from rich.table import Column
from rich.table import Table as RichTable
from rich.text import Text

from icodle.data.spreadsheets import write_csv

MISSING = "–"
_MARKDOWN_SPECIALS = re.compile(r"[\\`*\[\]<>|&~$#]|(?<![^\W_])_|_(?![^\W_])")
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", MISSING: "--"}
    # After a line break, LaTeX would take these as its options.
    | {"[": "{[}", "]": "{]}", "*": "{*}"}
)


class Figures(str):
    """A number that is already written out, such as "93%", and is aligned as numbers are."""


Cell = str | int | float | None


@dataclass(frozen=True)
class Table:
    """Floats are shown to three places, and None and NaN as a dash. CSV keeps every digit."""

    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    caption: str = ""
    best: int | None = None
    """The position of a row to set in bold."""

    def show(self) -> None:
        """Print to standard output. No figure is cut short, however narrow the terminal."""
        columns = [
            Column(Text(_shown(name)), justify="right" if numeric else "left")
            for name, numeric in zip(self.header, self._numeric(), strict=True)
        ]
        table = RichTable(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for position, row in enumerate(self.rows):
            cells = (Text(_shown(cell)) for cell in row)
            table.add_row(*cells, style="bold" if position == self.best else None)
        console = Console(width=10_000)
        console.print(table)
        if self.caption:
            console.print(Text(_shown(self.caption)))

    def markdown(self) -> str:
        header, *rows = self._escaped(markdown_text, "**{}**".format)
        rule = ["---:" if numeric else "---" for numeric in self._numeric()]
        lines = "".join(f"| {' | '.join(row)} |\n" for row in [header, rule, *rows])
        return f"{lines}\n{markdown_text(self.caption)}\n" if self.caption else lines

    def latex(self) -> str:
        """Needs the booktabs package."""
        escaped = self._escaped(_latex_text, "\\textbf{{{}}}".format)
        header, *rows = (" & ".join(row) + r" \\" for row in escaped)
        alignment = "".join("r" if numeric else "l" for numeric in self._numeric())
        lines = [
            r"\begin{table*}",
            r"\centering\small",
            *([f"\\caption{{{_latex_text(self.caption)}}}"] if self.caption else []),
            f"\\begin{{tabular}}{{{alignment}}}",
            *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
            r"\end{tabular}",
            r"\end{table*}",
        ]
        return "\n".join(lines) + "\n"

    def html(self) -> Markup:
        def line(tag: str, cells: Sequence[Cell], best: bool = False) -> Markup:
            cell = Markup('<{0} class="{1}">{2}</{0}>').format
            inner = Markup().join(map(cell, [tag] * len(kinds), kinds, map(_shown, cells)))
            return Markup('<tr class="best">{}</tr>' if best else "<tr>{}</tr>").format(inner)

        kinds = ["number" if numeric else "words" for numeric in self._numeric()]
        body = Markup("\n").join(line("td", r, i == self.best) for i, r in enumerate(self.rows))
        whole = Markup("<table><thead>{}</thead>\n<tbody>{}</tbody></table>")
        return whole.format(line("th", self.header), body)

    def write_csv(self, path: Path) -> None:
        rows = ([None if _is_missing(cell) else cell for cell in row] for row in self.rows)
        write_csv(path, self.header, rows)

    def _numeric(self) -> list[bool]:
        return [
            any(not isinstance(row[i], str | None) or type(row[i]) is Figures for row in self.rows)
            for i in range(len(self.header))
        ]

    def _escaped(self, escape: Callable[[str], str], bold: Callable[[str], str]) -> list[list[str]]:
        """The header, and then each row."""
        lines = [[escape(_shown(cell)) for cell in row] for row in [self.header, *self.rows]]
        if self.best is not None:
            lines[self.best + 1] = [cell and bold(cell) for cell in lines[self.best + 1]]
        return lines


def percent(share: float | None) -> Figures | None:
    return None if _is_missing(share) else Figures(f"{share:.1%}")


def markdown_text(text: str) -> str:
    return _MARKDOWN_SPECIALS.sub(r"\\\g<0>", _shown(text))


def _latex_text(text: str) -> str:
    return _shown(text).translate(_LATEX)


def _is_missing(cell: Cell) -> bool:
    return cell is None or cell != cell


def _shown(cell: Cell) -> str:
    """One line, without the control characters that would steer a terminal."""
    if cell is None or _is_missing(cell):
        return MISSING
    if isinstance(cell, str | bool):
        return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", str(cell)).strip()
    if isinstance(cell, Integral):
        return f"{cell:,}"
    return f"{cell:z.3f}" if math.isfinite(cell) else str(cell)
