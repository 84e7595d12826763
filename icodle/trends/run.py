"""From posts to a folder of results."""

from pathlib import Path

from icodle import progress
from icodle.errors import IcodleError
from icodle.evaluation.destination import REPORT, claim, write
from icodle.inference.model import Model
from icodle.inference.wording import SUPPORT_NOTICE
from icodle.trends.findings import Findings, find
from icodle.trends.posts import list_folder
from icodle.trends.report import left_out, report
from icodle.trends.roster import Request, read_roster
from icodle.trends.sheets import BY_GROUP, BY_PERSON, OVER_TIME, write_sheets
from icodle.trends.tally import tally


def write_trends(model: Model, request: Request, folder: Path) -> Findings:
    if model.manifest.unit == "person":
        raise IcodleError(
            f"{model.folder}: this model judges a person's whole history, and trends counts single "
            "posts. Give it to `icodle analyze`, or give trends a model of sentences or posts."
        )
    names = [BY_PERSON, OVER_TIME, BY_GROUP, REPORT]
    claim(folder, BY_PERSON, names, quotes_text=request.show_text)
    source = request.source
    if source.resolve() in [(folder / n).resolve() for n in names]:
        raise IcodleError(f"{source}: the results would replace this file. Give another --out.")
    if source.is_dir() and (others := list_folder(source)[1]):
        progress.note(
            f"Only .txt and .md files are read: not {len(others):,}, such as {others[0]}."
        )
    roster = read_roster(request)
    found = find(model, roster, tally(model, roster))
    page = report(found)
    write_sheets(found, folder)
    write(folder / REPORT, page)
    for note in [*left_out(found), *[SUPPORT_NOTICE] * bool(found.tally.risk.any())]:
        progress.note(note)
    return found
