"""A report as one HTML file, which loads nothing from elsewhere."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass

from jinja2 import Environment, PackageLoader, StrictUndefined

from icodle.reports.charts import Chart
from icodle.reports.tables import Table

Block = str | Table | Chart
"""A string is a paragraph of plain text."""


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block | None]
    """None is left out, and so is a section that has nothing else."""


def page(title: str, sections: Sequence[Section], subtitle: str = "", style: str = "") -> str:
    """`style` is our own CSS, which follows the page's and is not escaped."""
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    templates.tests["table"] = lambda block: isinstance(block, Table)
    templates.filters["svg"] = lambda chart: b64encode(chart.image("svg")).decode()
    filled = [section for section in sections if any(section.blocks)]
    template = templates.get_template("page.html")
    return template.render(title=title, subtitle=subtitle, sections=filled, style=style)
