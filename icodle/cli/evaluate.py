from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from icodle.cli.options import ModelFolder, Out, Rename, ShowText, TextColumn, renames


def evaluate(
    file: Annotated[str, Argument(help="A labelled table, or corpus.")],
    model: ModelFolder = None,
    out: Out = None,
    column: TextColumn = None,
    labels: Annotated[
        list[str] | None, Option(metavar="NAME", help="A column of labels. May be repeated.")
    ] = None,
    none: Annotated[
        list[str] | None, Option(metavar="WORD", help='Your own word for "no label applies".')
    ] = None,
    rename: Rename = None,
    show_text: ShowText = False,
) -> None:
    """Measure a model on labelled text, and write a report: results/MODEL-on-FILE by default."""
    from icodle.data.settings import Columns
    from icodle.evaluation.destination import destination
    from icodle.evaluation.held_out import evaluate_source
    from icodle.evaluation.summaries import results_table
    from icodle.inference.columns import remembered
    from icodle.models.loading import load

    loaded = load(model)
    trained = remembered(loaded.manifest.columns, Path(file))
    columns = Columns(
        text=column or trained.text,
        labels=tuple(labels or trained.labels),
        group=trained.group,
        none=(*(none or ()), *trained.none),
        rename=renames(rename),
        unit=loaded.manifest.unit,
    )
    name = f"{Path(loaded.manifest.name).name}-on-{Path(file).stem}"
    output = destination(out, "evaluate", name, [Path(file), Path(model or "bundled")])
    results_table(evaluate_source(loaded, file, columns, output, show_text=show_text)).show()
    print(output.folder)
