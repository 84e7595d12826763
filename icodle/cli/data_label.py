"""`icodle data label`."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option

from icodle.cli.options import GroupColumn, LabelColumn, ModelFolder, Seed, TextColumn
from icodle.errors import IcodleError

if TYPE_CHECKING:
    from icodle.inference.manifest import ColumnNames

NEXT_FILE = "next.csv"


def label(
    context: Context,
    file: Annotated[Path, Argument(help="A table, or a text file with a text on each line.")],
    model: ModelFolder = None,
    confidence: Annotated[
        float, Option(min=0, max=1, help="The least probability of a label that is kept.")
    ] = 0.9,
    audit: Annotated[int, Option(min=1, help="Rows of each class on the audit sheet.")] = 20,
    count: Annotated[
        int | None,
        Option("--next", min=1, max=2_000, metavar="N", help="Pick N rows for people to label."),
    ] = None,
    labelled: Annotated[
        list[str] | None,
        Option(metavar="FILE", help="With --next, rows that have labels. May be repeated."),
    ] = None,
    labels: LabelColumn = None,
    group: GroupColumn = None,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="The folder to write: pseudo_labels, or with --next, to_label."),
    ] = None,
    column: TextColumn = None,
    seed: Seed = 0,
) -> None:
    """Label the texts that a model is confident of, or with --next, pick some to label by hand."""
    for name in ("confidence", "audit") if count else ("labelled", "labels", "group"):
        if (source := context.get_parameter_source(name)) and source.name != "DEFAULT":
            raise IcodleError(f"--{name} has no effect {'with' if count else 'without'} --next.")
    if count:
        from icodle.inference.manifest import ColumnNames

        names = ColumnNames(column, (labels,) if labels else (), group)
        _pick(file, labelled or [], names, model, count, out or Path("to_label"), seed)
    else:
        _pseudo_label(file, column, model, confidence, audit, out or Path("pseudo_labels"), seed)


def _pseudo_label(
    file: Path,
    column: str | None,
    model: str | None,
    confidence: float,
    audit: int,
    out: Path,
    seed: int,
) -> None:
    from icodle.data.documents import read_passages
    from icodle.models.loading import load
    from icodle.output.columns import aligned
    from icodle.output.folder import Output
    from icodle.progress import note, track
    from icodle.training.pseudo_labels import LABELS_FILE, SHEET_FILE, pseudo_labels, write_labels

    _refuse_to_replace(out, LABELS_FILE, SHEET_FILE)
    passages = track(read_passages(file, column), "Labelling")
    with _counting_left_out() as left_out:
        labels = pseudo_labels(load(model), passages, confidence, left_out)
        with Output(out, "labels").writing() as new:
            counts = write_labels(labels, new, audit, seed)
    print(*aligned([(name, f"{count:,}") for name, count in counts.most_common()]), sep="\n")
    note(
        f"Add {out / LABELS_FILE} to data.train. To check it, write yes or no under "
        f'"correct" in {out / SHEET_FILE}, and run `icodle data audit` on that sheet.'
    )


def _pick(
    file: Path,
    labelled: list[str],
    names: "ColumnNames",
    model: str | None,
    count: int,
    out: Path,
    seed: int,
) -> None:
    from icodle.data.spreadsheets import write_sheet
    from icodle.models.loading import load
    from icodle.output.folder import Output
    from icodle.progress import note, track
    from icodle.training import active_learning as active

    _refuse_to_replace(out, NEXT_FILE)
    (output := Output(out, "next")).check()
    known, pool = active.read_pool(file, labelled, names)
    if not pool:
        raise IcodleError(f"{file}: no text here is without a label, so there is none to pick.")
    texts, judge = [each.text for each in pool], f"a model of the {len(known):,} labelled rows"
    if model or (scores := active.fitted_scores(known, texts)) is None:
        loaded = load(model)
        judge = f'the model "{loaded.manifest.name}"'
        with _counting_left_out() as left_out:
            scores = active.model_scores(loaded, track(texts, "Scoring"), left_out)
    if not (picked := active.most_worth_labelling(texts, scores, count, seed)):
        raise IcodleError(f"{file}: every text was left out, so there is none to pick.")
    # The user's own headings let one experiment read both files. Such rows make a biased test.
    (answer,) = names.labels or ("label",)
    header = "id", names.text or "text", answer, names.group or "group", "split"
    rows = ((pool[i].id, pool[i].text, "", pool[i].group, "train") for i in picked)
    with output.writing() as new:
        write_sheet(new / NEXT_FILE, header, rows)
    note(
        f"Picked {len(picked):,} of {len(pool):,} unlabelled texts, by the doubts of {judge}. Fill "
        f'in "{answer}". Then add the sheet to data.train, and to --labelled in the next round.'
    )
    print(out / NEXT_FILE)


def _refuse_to_replace(out: Path, *names: str) -> None:
    """There is no --overwrite, as the folder may hold a sheet that someone is filling in."""
    if any((out / name).exists() for name in names):
        raise IcodleError(f"{out}: labels or a sheet are already there. Give another --out.")


@contextmanager
def _counting_left_out() -> Iterator[Counter[str]]:
    """Texts by the reason. They are reported even if the command then fails."""
    from icodle.progress import note
    from icodle.reports.wording import SUPPORT_NOTICE

    left_out = Counter[str]()
    try:
        yield left_out
    finally:
        if left_out:
            note(f"Left out: {', '.join(f'{n:,} {why}' for why, n in left_out.most_common())}.")
        if left_out["risk"]:
            note(SUPPORT_NOTICE)
