"""The folder that a command writes its report to."""

from collections.abc import Sequence
from itertools import chain, count
from pathlib import Path

from icodle.errors import IcodleError
from icodle.files import relative_to_here
from icodle.inference import manifest
from icodle.output.folder import Output

REPORT = "report.html"


def destination(
    out: Path | None, kind: str, name: str, sources: Sequence[Path], person: str | None = None
) -> Output:
    """`out`, or else results/NAME unless that holds results of other sources or another person.

    Then the name gains the person or the first source's folder, and if need be a number.
    """
    about = [relative_to_here(each).as_posix() for each in sources]
    subject = "\n".join([*about, person] if person else about)
    if out:
        return Output(out, kind, subject)
    whose = person or sources[0].resolve().parent.name
    longer = f"{name}-{''.join(c if c.isalnum() else '-' for c in whose[:40])}"
    names = chain([name, longer], (f"{longer}-{number}" for number in count(2)))
    outputs = (Output(Path("results", each), kind, subject) for each in names)
    return next(each for each in outputs if not each.holds_another_subject())


def check_folder(output: Output, names: Sequence[str], *, quotes_text: bool) -> None:
    """Refuse, before the work is done, a folder where `names` cannot be written."""
    folder = output.folder
    if (folder / manifest.FILE).exists():
        raise IcodleError(f"{folder}: this is a model, with its own results. Give another --out.")
    if quotes_text and any((each / manifest.FILE).exists() for each in folder.resolve().parents):
        raise IcodleError(f"{folder}: a model's folder must hold no text. Give another --out.")
    output.check(names)


def write(path: Path, text: str) -> None:
    """In a folder from `Output.writing`."""
    path.write_bytes(text.encode(errors="replace"))
