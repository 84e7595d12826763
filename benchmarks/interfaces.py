"""Wall time and peak memory of every interface at four sizes of input, and of every command.

    python benchmarks/interfaces.py DATA [--rows 1000000]

Each cell is one new process with the bundled model, so its start is timed too. This needs Linux.
"""

import argparse
import re
import subprocess
import sys
from collections.abc import Iterator
from itertools import accumulate, cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from benchmark_data import add_arguments, real_sentences
from clients import REFUSED
from processes import HERE, ICODLE, TIMED_OUT, Usage, measure, rounded

from icodle import progress
from icodle.cli.analyze import Format
from icodle.data.spreadsheets import write_csv
from icodle.reports.tables import NumberText, Table
from icodle.web.messages import LIMITS

CLIENT = sys.executable, HERE / "clients.py"
ENTRY_SENTENCES = 20
DOCUMENT_BYTES = 1_000_000
SMALL_ROWS = 500
EXPERIMENT = """
data: {train: labelled.csv}
training: {epochs: 1}
compare: {model.type: [cnn, logistic]}
tune: {model.dropout: [0.3, 0.5]}
"""
# In order, as some read what others wrote. The two `fetch` commands would time the network.
COMMANDS = (
    "--help",
    "schema",
    f"data generate --rows {SMALL_ROWS} --out labelled.csv",
    "data check labelled.csv",
    "data label small.csv --confidence 0.5",
    "data audit sheet.csv",
    "embeddings list",
    "embeddings train small.csv --out vectors.txt",
    "embeddings inspect vectors.txt",
    "train small.yaml",
    "compare small.yaml",
    "tune small.yaml",
    "evaluate labelled.csv",
    "trends small.csv",
    "export --out exported",
)


def commands_table(sentences: list[str], folder: Path) -> Table:
    (folder / "small.yaml").write_text(EXPERIMENT)
    write_csv(folder / "small.csv", ["id", "text"], enumerate(sentences[:SMALL_ROWS]))
    answers = ((text, "none", "yes") for text in sentences[:SMALL_ROWS])
    write_csv(folder / "sheet.csv", ["text", "label", "correct"], answers)
    rows = []
    for command in COMMANDS:
        progress.note(f"icodle {command}")
        usage = measure(*ICODLE, *command.split(), folder=folder)
        rows.append([f"icodle {command}", rounded(usage.seconds), usage.megabytes])
    caption = (
        f"Each table has {SMALL_ROWS} rows, and each network trains for one epoch; compare and "
        "tune try two settings. Memory is that of the command's largest process."
    )
    return Table(["command", "seconds", "peak MB"], rows, caption)


def write_inputs(sentences: list[str], rows: int, folder: Path) -> dict[str, Path]:
    sizes = accumulate(len(sentence.encode()) + 1 for sentence in sentences)
    fitting = sum(size <= DOCUMENT_BYTES for size in sizes)
    inputs = {
        "a sentence": sentences[:1],
        f"an entry of {ENTRY_SENTENCES} sentences": [" ".join(sentences[:ENTRY_SENTENCES])],
        "a 1 MB document": [" ".join(sentences[:fitting])],
        f"{rows:,} rows": islice(cycle(sentences), rows),
    }
    files = {name: folder / f"input-{number}.csv" for number, name in enumerate(inputs)}
    for name, texts in inputs.items():
        write_csv(files[name], ["id", "text"], enumerate(texts))
    return files


def cell(usage: Usage, megabytes: int | None = None) -> NumberText:
    memory = f"{megabytes or usage.megabytes:,} MB"
    if usage.status == TIMED_OUT:
        return NumberText(f"stopped at {rounded(usage.seconds)} s, {memory}")
    refused = "refused by its limit in " if usage.status == REFUSED else ""
    return NumberText(f"{refused}{rounded(usage.seconds)} s, {memory}")


def over_http(file: Path, limit: float) -> NumberText:
    """The client's time, once the server is listening, and the server's memory."""
    command = [*ICODLE, "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            address = urlsplit(server.stdout.readline().decode().strip()).netloc
            arguments = "http", file, address, LIMITS.texts, LIMITS.characters
            usage = measure(*CLIENT, *arguments, limit=limit, allowed=(TIMED_OUT, REFUSED))
            (peak,) = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())
            return cell(usage, round(int(peak) * 1024 / 1e6))
        finally:
            server.terminate()


def cells(file: Path, saved_model: Path, limit: float) -> Iterator[tuple[str, NumberText]]:
    commands = {
        **{f"analyze --format {f}": [*ICODLE, "analyze", file, "--format", f] for f in Format},
        "Model.predict": [*CLIENT, "predict", file],
        "Model.analyze_many": [*CLIENT, "analyze_many", file],
        "SavedModel": [*CLIENT, "saved_model", file, saved_model],
    }
    for name, command in commands.items():
        yield name, cell(measure(*command, limit=limit, allowed=(TIMED_OUT,)))
    yield "HTTP", over_http(file, limit)


def interfaces_table(sentences: list[str], rows: int, limit: float, folder: Path) -> Table:
    columns = {}
    for name, file in write_inputs(sentences, rows, folder).items():
        progress.note(f"Timing {name}.")
        columns[name] = dict(cells(file, folder / "exported" / "1", limit))
    body = [[way, *(column[way] for column in columns.values())] for way in columns[name]]
    caption = (
        f"Each input is a CSV file. The rows repeat after {len(sentences):,} distinct sentences. "
        "Model.predict and the SavedModel take a text whole; the others also judge each sentence. "
        "HTTP gives one client's time against a running server, and the server's memory; a request "
        f"holds at most {LIMITS.texts:,} texts and {LIMITS.characters:,} characters."
    )
    return Table(["interface", *columns], body, caption)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add_arguments(parser, texts=True)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--limit", type=float, default=30, help="seconds for a cell; 0 for no end")
    options = parser.parse_args()
    sentences = real_sentences(options.data, options.texts)
    with TemporaryDirectory() as scratch:
        print(commands_table(sentences, Path(scratch)).markdown(), flush=True)
        print(interfaces_table(sentences, options.rows, options.limit, Path(scratch)).markdown())


if __name__ == "__main__":
    main()
