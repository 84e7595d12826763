"""Wall time and peak memory of every interface at three sizes of input, or of every command.

    python benchmarks/interfaces.py data/writing [--model fast --rows 30000] [--commands]

The texts are real entries. Each cell is a new process, so its start is timed too. This needs Linux.
"""

import argparse
import re
import sys
from itertools import accumulate, cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

from clients import REFUSED
from processes import HERE, ICODLE, Usage, listening, measure, rounded, typical
from score import read

from icodle import progress
from icodle.cli.analyze import Format
from icodle.data.spreadsheets import write_csv
from icodle.reports.tables import NumberText, Table
from icodle.web.messages import LIMITS

CLIENT = sys.executable, HERE / "clients.py"
DOCUMENT_BYTES = 1_000_000
FORMAT_RUNS = 3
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


def commands_table(texts: list[str], folder: Path) -> Table:
    (folder / "small.yaml").write_text(EXPERIMENT)
    write_csv(folder / "small.csv", ["id", "text"], enumerate(texts[:SMALL_ROWS]))
    answers = ((text, "none", "yes") for text in texts[:SMALL_ROWS])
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


def write_inputs(texts: list[str], rows: int, folder: Path) -> dict[str, Path]:
    sizes = accumulate(len(text.encode()) + 2 for text in texts)
    fitting = sum(size <= DOCUMENT_BYTES for size in sizes)
    inputs = {
        "an entry": [sorted(texts, key=len)[len(texts) // 2]],
        "a 1 MB document": ["\n\n".join(texts[:fitting])],
        f"{rows:,} entries": islice(cycle(texts), rows),
    }
    files = {name: folder / f"input-{number}.csv" for number, name in enumerate(inputs)}
    for name, each in inputs.items():
        write_csv(files[name], ["id", "text"], enumerate(each))
    return files


def cell(usage: Usage) -> NumberText:
    if usage.status == REFUSED:
        return NumberText("over its limit")
    return NumberText(f"{rounded(usage.seconds)} s, {usage.megabytes:,} MB")


def over_http(file: Path, model: str) -> Usage:
    """The client's time, once the server is listening, and the server's memory."""
    with listening(*ICODLE, "serve", "--port", 0, "--model", model) as (address, server):
        arguments = "http", file, address, LIMITS.texts, LIMITS.characters
        usage = measure(*CLIENT, *arguments, allowed=(REFUSED,))
        (peak,) = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())
        return Usage(usage.seconds, round(int(peak) * 1024 / 1e6), usage.status)


def usages(file: Path, model: str, saved_model: Path, format_runs: int) -> dict[str, Usage]:
    analyze, formats = (*ICODLE, "analyze", file, "--model", model, "--format"), get_args(Format)
    turns = [[measure(*analyze, each) for each in formats] for _ in range(format_runs)]
    by_format = zip(formats, zip(*turns, strict=True), strict=True)
    return {f"analyze --format {each}": typical(list(runs)) for each, runs in by_format} | {
        "Model.predict": measure(*CLIENT, "predict", file, model),
        "Model.analyze_many": measure(*CLIENT, "analyze_many", file, model),
        "SavedModel": measure(*CLIENT, "saved_model", file, saved_model),
        "HTTP": over_http(file, model),
    }


def interfaces_table(texts: list[str], model: str, rows: int, folder: Path) -> Table:
    measure(*ICODLE, "export", "--model", model, "--out", folder / "exported")
    files, columns = write_inputs(texts, rows, folder), []
    for name, file in files.items():
        progress.note(f"Timing {name}.")
        runs = FORMAT_RUNS if len(columns) == len(files) - 1 else 1
        columns.append(usages(file, model, folder / "exported" / "1", runs))
    bulk, body = columns[-1], []
    for way, usage in bulk.items():
        ratio = NumberText(f"{usage.seconds / bulk['analyze --format jsonl'].seconds:.2f}")
        body.append([way, *(cell(column[way]) for column in columns), ratio])
    caption = (
        f"The model is {model}, and each input is a CSV file. The entries repeat after "
        f"{len(texts):,}; on those, each format has the median of {FORMAT_RUNS} runs, and the last "
        "column compares the times. HTTP gives one client's time against a running server, and "
        "the server's memory."
    )
    return Table(["interface", *files, "to JSON Lines"], body, caption)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder of train, dev and test.jsonl")
    parser.add_argument("--model", choices=["bundled", "fast"], default="bundled")
    parser.add_argument("--rows", type=int, default=4_000)
    parser.add_argument("--commands", action="store_true", help="time the other commands instead")
    options = parser.parse_args()
    parts = (read(options.data / f"{part}.jsonl") for part in ("test", "dev", "train"))
    texts = [entry["text"] for part in parts for entry in part]
    with TemporaryDirectory() as scratch:
        if options.commands:
            table = commands_table(texts, Path(scratch))
        else:
            table = interfaces_table(texts, options.model, options.rows, Path(scratch))
    print(table.markdown())


if __name__ == "__main__":
    main()
