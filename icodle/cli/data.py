"""`icodle data`."""

import sys
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from icodle.cli.options import Changes, ModelFolder, TextColumn
from icodle.errors import IcodleError, suggest

app = typer.Typer(help="Check, fetch, generate and label data.", no_args_is_help=True)

Seed = Annotated[int, Option(help="The same seed gives the same rows.")]


@app.command()
def check(
    source: Annotated[
        str,
        Argument(metavar="FILE", help="A labelled table, a named data set or an experiment file."),
    ],
    column: TextColumn = None,
    labels: Annotated[str | None, Option(metavar="NAME", help="The column of labels.")] = None,
    group: Annotated[str | None, Option(metavar="NAME", help="The column of writers.")] = None,
    changes: Changes = None,
) -> None:
    """Show balance, lengths, duplicates, conflicting labels and leaks between splits."""
    from icodle.data.checks import check_experiment, check_source
    from icodle.data.settings import DataSettings
    from icodle.experiments.plan import read_plan

    named = {"text": column, "labels": labels, "group": group}
    columns = {key: name for key, name in named.items() if name}
    if source.lower().endswith((".yaml", ".yml")):
        plan = read_plan(source, changes or ()).vary({f"data.{k}": v for k, v in columns.items()})
        lines = check_experiment(plan.experiment.data)
    elif changes:
        raise IcodleError(f"{source}: --set is for an experiment file, and this is not one.")
    else:
        lines = check_source(DataSettings.model_validate({"train": source, **columns}))
    print(*lines, sep="\n")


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


@app.command()
def label(
    file: Annotated[Path, Argument(help="A table, or a text file with a text on each line.")],
    model: ModelFolder = None,
    confidence: Annotated[
        float, Option(min=0, max=1, help="The least probability of a label that is kept.")
    ] = 0.9,
    audit: Annotated[int, Option(min=1, help="Rows of each class on the audit sheet.")] = 20,
    out: Annotated[Path, Option(metavar="DIR", help="The folder to write.")] = Path(
        "pseudo_labels"
    ),
    column: TextColumn = None,
    seed: Seed = 0,
) -> None:
    """Label the texts that a model is confident of, and write a sheet for checking a sample."""
    from icodle.data.documents import read_passages
    from icodle.models.loading import load
    from icodle.output.columns import aligned
    from icodle.output.folder import Output
    from icodle.progress import note, track
    from icodle.reports.wording import SUPPORT_NOTICE
    from icodle.training.pseudo_labels import LABELS_FILE, SHEET_FILE, pseudo_labels, write_labels

    # There is no --overwrite, as the folder may hold a sheet that someone has filled in.
    if any((out / name).exists() for name in (LABELS_FILE, SHEET_FILE)):
        raise IcodleError(f"{out}: labels or a sheet are already there. Give another --out.")
    left_out = Counter[str]()
    passages = track(read_passages(file, column), "Labelling")
    try:
        labels = pseudo_labels(load(model), passages, confidence, left_out)
        with Output(out, "labels").writing() as new:
            counts = write_labels(labels, new, audit, seed)
    finally:
        if left_out:
            note(f"Left out: {', '.join(f'{n:,} {why}' for why, n in left_out.most_common())}.")
        if left_out["risk"]:
            note(SUPPORT_NOTICE)
    print(*aligned([(name, f"{count:,}") for name, count in counts.most_common()]), sep="\n")
    note(
        f"Add {out / LABELS_FILE} to data.train. To check it, write yes or no under "
        f'"correct" in {out / SHEET_FILE}, and run `icodle data audit` on that sheet.'
    )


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
