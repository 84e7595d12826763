"""One table of results, in each of the forms that people read."""

import math
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from numbers import Integral
from pathlib import Path

from markupsafe import Markup
from rich import box
from rich.cells import cell_len
from rich.console import Console, JustifyMethod
from rich.table import Table as RichTable
from rich.text import Text

from icodle.data.spreadsheets import write_csv

MISSING = "–"
_GAP = 3
_PAGE_ROWS = 32
_MARKDOWN_SPECIALS = re.compile(r"[\\`*\[\]<>|&~$#]|(?<![^\W_])_|_(?![^\W_])")
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", MISSING: "--"}
    # After a line break, LaTeX would take these as its options.
    | {"[": "{[}", "]": "{]}", "*": "{*}"}
)


class NumberText(str):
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
    caveats: Sequence[str] = ()
    """What changes how its figures should be read. Every form but CSV has them beside it."""

    def show(self) -> None:
        """Print to standard output. No figure is cut short, and a pipe gets each row on a line."""
        console = Console() if sys.stdout.isatty() else Console(width=10_000)
        for position, block in enumerate(self.blocks(console.width)):
            if position:
                console.line()
            console.print(block)
        for line in filter(None, [*self.caveats, self.caption]):
            console.print(Text(_shown(line)))

    def blocks(self, width: int) -> list[RichTable]:
        """For a terminal. Columns that do not fit go on in another block, beside the first."""
        columns = zip(self.header, *self.rows, strict=True)
        widths = [max(cell_len(_shown(cell)) for cell in column) for column in columns]
        if sum(widths) + _GAP * (len(widths) - 1) > width:
            widths[0] = min(widths[0], width * 2 // 5)
        room = max(1, width - widths[0] - _GAP)
        widths[1:] = [min(each, room) for each in widths[1:]]
        groups = [[0]]
        for column in range(1, len(widths)):
            if sum(widths[i] + _GAP for i in groups[-1]) + widths[column] > width:
                groups.append([0])
            groups[-1].append(column)
        return [self._block({i: widths[i] for i in group}) for group in groups]

    def _block(self, widths: dict[int, int]) -> RichTable:
        block, numeric = (
            RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False),
            self._numeric(),
        )
        for i, width in widths.items():
            side: JustifyMethod = "right" if numeric[i] else "left"
            block.add_column(
                Text(_shown(self.header[i])), justify=side, width=width, overflow="fold"
            )
        for position, row in enumerate(self.rows):
            cells = [Text(_shown(row[i])) for i in widths]
            if any(cells[1:]) or len(cells) == len(row):
                block.add_row(*cells, style="bold" if position == self.best else None)
        return block

    def without_empty_columns(self) -> "Table":
        shown = [{_shown(cell) for cell in column} for column in zip(*self.rows, strict=True)]
        filled = [bool(each - {"", MISSING}) for each in shown]
        rows = [list(compress(row, filled)) for row in self.rows]
        return replace(self, header=list(compress(self.header, filled)), rows=rows)

    def markdown(self) -> str:
        header, *rows = self._escaped(markdown_text, "**{}**".format)
        rule = ["---:" if numeric else "---" for numeric in self._numeric()]
        lines = "".join(f"| {' | '.join(row)} |\n" for row in [header, rule, *rows])
        caveats = "".join(f"> {markdown_text(each)}\n\n" for each in self.caveats)
        return caveats + (f"{lines}\n{markdown_text(self.caption)}\n" if self.caption else lines)

    def latex(self) -> str:
        """Needs booktabs and graphicx. A wide table shrinks to fit, and a long one is split."""
        escaped = self._escaped(_latex_text, "\\textbf{{{}}}".format)
        header, *rows = (" & ".join(row) + r" \\" for row in escaped)
        alignment = "".join("r" if numeric else "l" for numeric in self._numeric())
        lines: list[str] = []
        for start in range(0, len(rows) or 1, _PAGE_ROWS):
            caption = (
                "Continued." if start else _latex_text(" ".join([self.caption, *self.caveats]))
            )
            lines += [
                *([r"\clearpage"] if start else []),
                r"\begin{table*}",
                r"\centering\small",
                *([f"\\caption{{{caption}}}\\smallskip"] if caption else []),
                r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
                f"\\begin{{tabular}}{{{alignment}}}",
                *(r"\toprule", header, r"\midrule", *rows[start : start + _PAGE_ROWS]),
                *(r"\bottomrule", r"\end{tabular}}", r"\end{table*}"),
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
            any(
                not isinstance(row[i], str | None) or type(row[i]) is NumberText
                for row in self.rows
            )
            for i in range(len(self.header))
        ]

    def _escaped(self, escape: Callable[[str], str], bold: Callable[[str], str]) -> list[list[str]]:
        """The header, and then each row."""
        lines = [[escape(_shown(cell)) for cell in row] for row in [self.header, *self.rows]]
        if self.best is not None:
            lines[self.best + 1] = [cell and bold(cell) for cell in lines[self.best + 1]]
        return lines


def percent(share: float | None) -> NumberText | None:
    return None if _is_missing(share) else NumberText(f"{share:.1%}")


def with_interval(form: str, value: float, low: float, high: float) -> NumberText | None:
    """`form` is for the value, and after a space for its interval, which may be unknown."""
    if math.isnan(value):
        return None
    return NumberText((form.split()[0] if math.isnan(low) else form).format(value, low, high))


def markdown_text(text: str) -> str:
    return _MARKDOWN_SPECIALS.sub(r"\\\g<0>", _shown(text))


def _latex_text(text: str) -> str:
    return re.sub(r"(?<![^\s(])-(?=\d)", "$-$", _shown(text).translate(_LATEX))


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
