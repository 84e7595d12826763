"""CPU time and peak memory of each step of a study, on made-up tables of several sizes.

python benchmarks/study.py [ROWS ...]
"""

import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from icodle.data.spreadsheets import write_csv
from icodle.forms import FORMS
from icodle.reports.tables import NumberText, Table

EXPERIMENT = "data: {train: rows.csv, unit: document}\nmodel: {type: logistic, c: [1]}\n"
NOTEBOOK = "import icodle, pandas; rows = pandas.read_csv('rows.csv'); "
STEPS = {
    "`train`": ["-m", "icodle", "train", "study.yaml", "--out", "model"],
    "`compare`": ["-m", "icodle", "compare", "study.yaml"],
    "again, with a model and a table under `against`": [
        *("-m", "icodle", "compare", "study.yaml", "--set", "against=[model, llm.csv]")
    ],
    "`evaluate`, on all the rows": ["-m", "icodle", "evaluate", "rows.csv", "--model", "model"],
    "`icodle.evaluate` of a DataFrame": ["-c", NOTEBOOK + "icodle.evaluate(rows, 'model')"],
    "`DataFrame(predict(rows))`": [
        *("-c", NOTEBOOK + "pandas.DataFrame(icodle.load('model').predict(rows))")
    ],
}


def write_tables(folder: Path, size: int) -> None:
    rng, classes = random.Random(0), [*FORMS, "none"]
    rows = []
    for row in range(size):
        label = rng.choice(classes)
        cue = classes.index(label if rng.random() < 0.7 else rng.choice(classes))
        words = [f"cue{cue}", *(f"word{rng.randrange(5_000)}" for _ in range(11))]
        rows.append([row, " ".join(words), label])
    write_csv(folder / "rows.csv", ["id", "text", "label"], rows)
    answers = ([row, rng.choice(classes), rng.random() / 2] for row in range(size))
    write_csv(folder / "llm.csv", ["id", "label", "score"], answers)
    (folder / "study.yaml").write_text(EXPERIMENT)


def cost(arguments: list[str], folder: Path) -> NumberText:
    """With that of its workers."""
    process = subprocess.Popen([sys.executable, *arguments], cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {arguments}")
    return NumberText(f"{usage.ru_utime + usage.ru_stime:.0f} s, {usage.ru_maxrss / 1024:,.0f} MB")


def main() -> None:
    sizes = [int(each) for each in sys.argv[1:]] or [1_000, 100_000]
    columns = []
    for size in sizes:
        with tempfile.TemporaryDirectory() as scratch:
            write_tables(Path(scratch), size)
            columns.append([cost(arguments, Path(scratch)) for arguments in STEPS.values()])
    rows = [list(row) for row in zip(STEPS, *columns, strict=True)]
    Table(["step", *(f"{size:,} rows" for size in sizes)], rows).show()


if __name__ == "__main__":
    main()
