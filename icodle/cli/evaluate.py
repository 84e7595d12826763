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
    from icodle.evaluation.held_out import evaluate_source
    from icodle.models.loading import load

    given = Columns(
        text=column, labels=tuple(labels or ()), none=tuple(none or ()), rename=renames(rename)
    )
    result = evaluate_source(load(model), file, given, out, show_text)
    for table in result.tables:
        table.show()
        print()
    print(result.folder)
