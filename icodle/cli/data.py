"""`icodle data`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from icodle.cli import data_label
from icodle.cli.options import Changes, GroupColumn, LabelColumn, Seed, TextColumn
from icodle.errors import IcodleError, suggest

if TYPE_CHECKING:
    from icodle.data.settings import DataSettings

app = typer.Typer(help="Check, review, fetch, generate and label data.", no_args_is_help=True)

DataFile = Annotated[
    str, Argument(metavar="FILE", help="A labelled table, a named data set or an experiment file.")
]
Votes = Annotated[
    list[str] | None, Option(metavar="NAME", help="A rater's column. Repeat it for each rater.")
]
REVIEW_FILE = "review.csv"


def _is_experiment(source: str) -> bool:
    return source.lower().endswith((".yaml", ".yml"))


def _data_settings(source: str, changes: list[str] | None, **options: object) -> "DataSettings":
    """Those of an experiment file, or of one source, with the options that were given."""
    from icodle.data.settings import DataSettings
    from icodle.experiments.plan import read_plan

    given = {key: value for key, value in options.items() if value}
    if _is_experiment(source):
        plan = read_plan(source, changes or ())
        return plan.vary({f"data.{key}": value for key, value in given.items()}).experiment.data
    if changes:
        raise IcodleError(f"{source}: --set is for an experiment file, and this is not one.")
    return DataSettings.model_validate({"train": source, **given})


@app.command()
def check(
    source: DataFile,
    column: TextColumn = None,
    labels: LabelColumn = None,
    votes: Votes = None,
    group: GroupColumn = None,
    changes: Changes = None,
) -> None:
    """Show balance, raters' agreement, lengths, duplicates, conflicting labels and leaks."""
    from icodle.data.checks import check_experiment, check_source

    settings = _data_settings(source, changes, text=column, labels=labels, votes=votes, group=group)
    print(*(check_experiment if _is_experiment(source) else check_source)(settings), sep="\n")


@app.command()
def review(
    source: DataFile,
    top: Annotated[int, Option(min=1, metavar="N", help="The most rows to list.")] = 50,
    out: Annotated[
        Path | None, Option(metavar="DIR", help=f"Write them with their text, as {REVIEW_FILE}.")
    ] = None,
    column: TextColumn = None,
    labels: LabelColumn = None,
    votes: Votes = None,
    changes: Changes = None,
    seed: Seed = 0,
) -> None:
    """List the rows whose labels are most likely wrong, from out-of-fold predictions."""
    from icodle.data import review
    from icodle.data.labels import NONE
    from icodle.data.spreadsheets import write_sheet
    from icodle.output.columns import aligned
    from icodle.output.folder import Output
    from icodle.progress import note

    settings = _data_settings(source, changes, text=column, labels=labels, votes=votes)
    if output := out and Output(out, "review"):
        output.check([REVIEW_FILE])
    suspects, rows = review.review(settings, seed)
    header = "id", "label", "label_probability", "suggested", "suggested_probability"
    listed = [
        (row.id, "; ".join(row.labels or [NONE]), f"{own:.3f}", suggested, f"{other:.3f}")
        for row, own, suggested, other in suspects[:top]
    ]
    print(*aligned([header, *listed], left=(0, 1, 3)), sep="\n")
    note(
        f"A model of the other rows disagrees with {len(suspects):,} of {rows:,} rows. These are "
        f"the {len(listed):,} whose labels it finds least likely. It is often wrong itself, so "
        f"read each text before you change its label{'' if output else ': --out writes them'}."
    )
    if output:
        with output.writing() as new:
            sheet = ((*cells, each.row.text) for cells, each in zip(listed, suspects, strict=False))
            write_sheet(new / REVIEW_FILE, (*header, "text"), sheet)
        note(f"Wrote {output.folder / REVIEW_FILE}.")


@app.command()
def fetch(name: Annotated[str, Argument(help="patternreframe")]) -> None:
    """Download a public data set now, so that training needs no network. Print its folder."""
    from icodle.data import patternreframe
    from icodle.progress import note

    if name.lower() != "patternreframe":
        raise IcodleError(f'"{name}" cannot be fetched. {suggest(name, ["patternreframe"])}')
    print(patternreframe.fetch())
    note("Use it as data.train: patternreframe, and cite Maddela and others (ACL 2023).")


@app.command()
def generate(
    rows: Annotated[int, Option(min=1, max=5_000, help="How many sentences to make.")] = 300,
    seed: Seed = 0,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="A .csv file; standard output by default.")
    ] = None,
) -> None:
    """Make labelled sentences from templates, as CSV. The group is the template."""
    from icodle.data import templates
    from icodle.data.labels import main_class
    from icodle.data.spreadsheets import write_csv, write_rows

    if out and (out.exists() or out.suffix.lower() != ".csv"):
        raise IcodleError(f"{out}: give --out the name of a new file that ends in .csv.")
    header = "id", "text", "labels", "group"
    made = [(row.id, row.text, main_class(row), row.group) for row in templates.rows(rows, seed)]
    if out:
        write_csv(out, header, made)
        print(out)
    else:
        write_rows(sys.stdout, [header, *made])


app.command()(data_label.label)


@app.command()
def audit(sheet: Annotated[Path, Argument(help="The sheet from `data label`, filled in.")]) -> None:
    """Show the precision of each class of pseudo-label, with its 95% interval."""
    from icodle.data.audit import score_sheet
    from icodle.output.columns import aligned

    rows = [["label", "right", "checked", "unchecked", "precision", "95% interval"]]
    for name, each in score_sheet(sheet).items():
        figures = "-", "-"
        if each.checked:
            low, high = each.interval()
            figures = f"{each.right / each.checked:.2f}", f"{low:.2f} to {high:.2f}"
        rows.append([name, *map(str, (each.right, each.checked, each.unchecked)), *figures])
    print(*aligned(rows), sep="\n")
