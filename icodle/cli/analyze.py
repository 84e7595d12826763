import gc
import io
import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from icodle.cli.options import FlagThreshold, ModelFolder, RiskThreshold, Scheduler, TextColumn
from icodle.errors import IcodleError

if TYPE_CHECKING:
    from icodle.inference.manifest import Manifest

Format = Literal["text", "jsonl", "csv", "html"]


def analyze(
    file: Annotated[
        Path | None,
        Argument(help="A table or a folder of them, a .txt or .md file, or - for standard input."),
    ] = None,
    text: Annotated[str | None, Option(help="The text itself, in place of a file.")] = None,
    model: ModelFolder = None,
    format: Annotated[Format, Option(help="How to write the results.")] = "text",
    column: TextColumn = None,
    explain: Annotated[
        bool, Option("--explain", help="Give the words behind each verdict.")
    ] = False,
    flag_threshold: FlagThreshold = None,
    risk_threshold: RiskThreshold = None,
    scheduler: Scheduler = None,
) -> None:
    """Mark the sentences that may hold a distortion, or another model's labels."""
    from icodle.cli.formats import WRITERS, write_html
    from icodle.data.folders import list_tables
    from icodle.models.loading import load

    loaded = load(model, flag_threshold=flag_threshold, risk_threshold=risk_threshold)
    unit, write = loaded.manifest.unit, WRITERS[format]
    documents = _documents(file, text, column, loaded.manifest, headings=format == "html")
    if format == "html" and file and file.is_dir() and unit != "person":
        write = partial(write_html, caveat=list_tables(file)[1])
    if scheduler:
        from icodle.experiments.cluster_model import on_cluster

        loaded = on_cluster(loaded, scheduler)
    gc.set_threshold(100_000)  # Results come in batches of many small objects, with no cycles.
    write(loaded, documents, sys.stdout, explain)
    sys.stdout.flush()  # Here a closed pipe ends the command quietly; at exit it would not.


def _documents(
    file: Path | None, text: str | None, column: str | None, manifest: "Manifest", headings: bool
) -> Iterable[tuple[str, str]]:
    from icodle.data.documents import read_documents
    from icodle.data.folders import read_folder
    from icodle.data.tables import MAX_CHARACTERS
    from icodle.decoding import as_text
    from icodle.inference.columns import remembered

    if text is not None:
        if file:
            raise IcodleError("Give a file or --text, not both. Put the text in quotation marks.")
        return [("1", text.encode(errors="replace").decode())]
    if file and str(file) != "-":
        trained = remembered(manifest.columns, file)
        column = column or trained.text
        if manifest.unit == "person":
            from icodle.data.people import read_histories

            return read_histories(file, column, trained.group)
        return (read_folder if file.is_dir() else read_documents)(file, column, headings=headings)
    if not file and sys.stdin.isatty():
        raise IcodleError('Give a file, - for standard input, or --text "...".')
    if column:
        raise IcodleError("Standard input is read as one text. For --column, give a file.")
    max_bytes = 4 * MAX_CHARACTERS
    if len(piped := sys.stdin.buffer.read(max_bytes + 1)) > max_bytes:
        raise IcodleError(
            f"standard input: the limit is {MAX_CHARACTERS:,} characters. Give a file instead."
        )
    return [("1", as_text(io.BytesIO(piped), "standard input").read())]
