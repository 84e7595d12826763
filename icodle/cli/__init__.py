"""The `icodle` command. Each subcommand imports what it needs only when it runs."""

import gc
import os
import signal
import sys
from typing import Annotated

import typer

from icodle.cli import (
    analyze,
    compare,
    data,
    embeddings,
    evaluate,
    export,
    schema,
    serve,
    train,
    trends,
    tune,
)
from icodle.errors import IcodleError
from icodle.imports import naming_missing_packages
from icodle.version import __version__

app = typer.Typer(
    help="Find cognitive distortions in text, and train classifiers for those or any labels.",
    no_args_is_help=True,
    add_completion=False,
    # Tracebacks with local variables would print users' text.
    pretty_exceptions_enable=False,
)
app.command()(analyze.analyze)
app.command()(serve.serve)
app.command()(train.train)
app.command()(compare.compare)
app.command()(tune.tune)
app.command()(evaluate.evaluate)
app.command()(trends.trends)
app.command()(export.export)
app.command()(schema.schema)
app.add_typer(data.app, name="data")
app.add_typer(embeddings.app, name="embeddings")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"icodle {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None: ...


def main() -> None:
    # Being told to stop unwinds like Ctrl-C, so that half-written folders are removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    try:
        with naming_missing_packages():
            app(prog_name="icodle")
    except IcodleError as error:
        _stop(str(error), 2)
    except OSError as error:
        place = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        _stop(f"{place}{error.strerror or error}.", 2)
    except SystemExit as stop:
        if stop.code == 128 + signal.SIGINT:
            _stop("Interrupted. Nothing was left half-written.", stop.code)
        raise
    finally:
        gc.freeze()  # A last collection through TensorFlow's objects takes most of a second.


def _stop(message: str, status: int) -> None:
    print(message, file=sys.stderr)
    sys.exit(status)
