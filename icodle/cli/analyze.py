import gc
import io
import sys
from collections.abc import Iterable
from functools import partial
from itertools import starmap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from icodle.cli.options import FlagThreshold, ModelFolder, RiskThreshold, Scheduler, TextColumn
from icodle.errors import IcodleError

if TYPE_CHECKING:
    from icodle.data.posts.post import Post
    from icodle.inference.manifest import Manifest

Format = Literal["text", "jsonl", "csv", "html"]


def analyze(
    file: Annotated[
        Path | None,
        Argument(help="A table, journal, chat or transcript, a folder, or - for standard input."),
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
    from icodle.models.loading import load

    loaded = load(model, flag_threshold=flag_threshold, risk_threshold=risk_threshold)
    posts, left_out = _posts(file, text, column, loaded.manifest)
    write = partial(write_html, caveat=left_out) if format == "html" else WRITERS[format]
    if scheduler:
        from icodle.experiments.cluster_model import on_cluster

        loaded = on_cluster(loaded, scheduler)
    gc.set_threshold(100_000)  # Results come in batches of many small objects, with no cycles.
    write(loaded, posts, sys.stdout, explain)
    sys.stdout.flush()  # Here a closed pipe ends the command quietly; at exit it would not.


def _posts(
    file: Path | None, text: str | None, column: str | None, manifest: "Manifest"
) -> tuple[Iterable["Post"], str]:
    """With a sentence on any files that are left out."""
    from icodle.data.posts.post import given_text
    from icodle.data.tables import MAX_CHARACTERS
    from icodle.decoding import as_text

    if text is not None:
        if file:
            raise IcodleError("Give a file or --text, not both. Put the text in quotation marks.")
        return [given_text("1", text.encode(errors="replace").decode())], ""
    if file and str(file) != "-":
        return _file_posts(file, column, manifest)
    if not file and sys.stdin.isatty():
        raise IcodleError('Give a file, - for standard input, or --text "...".')
    if column:
        raise IcodleError("Standard input is read as one text. For --column, give a file.")
    max_bytes = 4 * MAX_CHARACTERS
    if len(piped := sys.stdin.buffer.read(max_bytes + 1)) > max_bytes:
        raise IcodleError(
            f"standard input: the limit is {MAX_CHARACTERS:,} characters. Give a file instead."
        )
    return [given_text("1", as_text(io.BytesIO(piped), "standard input").read())], ""


def _file_posts(
    file: Path, column: str | None, manifest: "Manifest"
) -> tuple[Iterable["Post"], str]:
    from icodle import progress
    from icodle.data.posts.folders import list_folder
    from icodle.data.posts.post import given_text
    from icodle.data.posts.reading import read_posts
    from icodle.inference.columns import remembered

    trained = remembered(manifest.columns, file)
    column = column or trained.text
    if manifest.unit == "person":
        from icodle.data.people import read_histories

        return starmap(given_text, read_histories(file, column, trained.group)), ""
    posts, left_out = read_posts(file, column), ""
    if file.is_dir() and (others := list_folder(file, column).others):
        left_out = f"Files of other types are left out: {len(others):,}, such as {others[0].name}."
        progress.note(left_out)
    return posts, left_out
