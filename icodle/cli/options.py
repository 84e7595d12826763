"""Arguments and options that several commands take."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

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
