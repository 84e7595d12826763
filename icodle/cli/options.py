"""Arguments and options that several commands take."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from icodle.errors import IcodleError

ExperimentFile = Annotated[Path, Argument(metavar="EXPERIMENT.yaml", help="The experiment.")]
Changes = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Change a setting, as in training.epochs=5."),
]
ModelFolder = Annotated[
    str | None,
    Option("--model", metavar="DIR", help="A model folder or a built-in name; bundled by default."),
]
FLAG_HELP = "The score from which a sentence is marked, from 0 to 1; the model's own by default."
RISK_HELP = "The same for words of suicide or self-harm. A lower one shows the notice more often."
FlagThreshold = Annotated[float | None, Option(metavar="P", help=FLAG_HELP)]
RiskThreshold = Annotated[float | None, Option(metavar="P", help=RISK_HELP)]
Out = Annotated[Path | None, Option("--out", metavar="DIR", help="The folder to write.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace a model that is already there.")]
TextColumn = Annotated[
    str | None,
    Option("--column", metavar="NAME", help="The column of text, if it has an unusual name."),
]
Scheduler = Annotated[
    str | None,
    Option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler's workers."),
]
Workers = Annotated[
    int, Option("--workers", min=1, max=256, help="How many runs at once, on this machine.")
]
ShowText = Annotated[
    bool, Option("--show-text", help="Quote the text of the most confident mistakes in the report.")
]
LabelColumn = Annotated[str | None, Option(metavar="NAME", help="The column of labels.")]
GroupColumn = Annotated[str | None, Option(metavar="NAME", help="The column of writers.")]
Seed = Annotated[int, Option(min=0, max=2**31, help="The same seed gives the same rows.")]
Rename = Annotated[
    list[str] | None,
    Option(
        "--rename",
        metavar="OLD=NEW",
        help="Give a label of the file a new name, or drop it with OLD=null. May be repeated.",
    ),
]


def renames(options: list[str] | None) -> dict[str, str | None]:
    """The values of --rename, as `data.rename` has them."""
    found = {}
    for option in options or ():
        old, equals, new = map(str.strip, option.rpartition("="))
        if not (old and equals):
            raise IcodleError(
                f'--rename {option}: expected OLD=NEW, as in "Name calling=labeling".'
            )
        found[old] = None if new.lower() in ("", "null") else new
    return found
