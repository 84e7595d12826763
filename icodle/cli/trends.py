import gc
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from icodle.cli.options import ModelFolder, Out, TextColumn

DateOrder = Literal["day-first", "month-first", "year-first"]


def trends(
    file: Annotated[Path, Argument(help="A table, journal, chat or transcript, or a folder.")],
    model: ModelFolder = None,
    by: Annotated[
        list[str] | None,
        Option(
            metavar="COLUMN",
            help="Compare groups. Numbers are cut into bands, or as in age=18,25,40. Repeatable.",
        ),
    ] = None,
    against: Annotated[
        str | None, Option(metavar="GROUP", help="The group that the others are compared with.")
    ] = None,
    out: Out = None,
    person: Annotated[
        str | None, Option(metavar="NAME", help="Report on this person alone.")
    ] = None,
    show_text: Annotated[
        bool, Option("--show-text", help="Quote one person's entries, highlighted.")
    ] = False,
    min_posts: Annotated[int, Option(min=1, help="Leave out people with fewer posts.")] = 1,
    column: TextColumn = None,
    user: Annotated[
        str | None, Option(metavar="COLUMN", help="The column of writers, if its name is unusual.")
    ] = None,
    date: Annotated[
        str | None, Option(metavar="COLUMN", help="The column of dates, if its name is unusual.")
    ] = None,
    date_order: Annotated[
        DateOrder | None, Option(help="How to read 01/02/2024, where no other date settles it.")
    ] = None,
    no_dates: Annotated[bool, Option("--no-dates", help="Leave the dates out.")] = False,
) -> None:
    """Report how often each label appears, by person, group and time: in results/trends-FILE."""
    from icodle.inference.columns import remembered
    from icodle.models.loading import load
    from icodle.trends.metadata import Request
    from icodle.trends.run import trends_output, write_trends
    from icodle.trends.tables import overall

    loaded = load(model)
    trained = remembered(loaded.manifest.columns, file)
    request = Request(
        source=file,
        column=column or trained.text,
        user=user or trained.group,
        date=date,
        date_order=date_order,
        no_dates=no_dates,
        by=by or (),
        against=against,
        person=person,
        min_posts=min_posts,
        show_text=show_text,
    )
    folder = trends_output(request, out).folder
    gc.set_threshold(100_000)  # As in analyze.
    overall(write_trends(loaded, request, folder)).show()
    print(folder)
