"""From posts to a folder of results."""

from pathlib import Path

from icodle import progress
from icodle.errors import IcodleError
from icodle.evaluation.destination import REPORT, check_folder, destination, write
from icodle.inference.model import Model
from icodle.output.folder import Output
from icodle.reports.wording import SUPPORT_NOTICE
from icodle.trends.findings import Findings, find
from icodle.trends.metadata import Request, read_metadata
from icodle.trends.report import left_out, report
from icodle.trends.sheets import BY_GROUP, BY_PERSON, OVER_TIME, write_sheets
from icodle.trends.tally import tally


def trends_output(request: Request, out: Path | None) -> Output:
    name = f"trends-{request.source.resolve().stem}"
    return destination(out, "trends", name, [request.source], request.person)


def write_trends(model: Model, request: Request, folder: Path) -> Findings:
    if model.manifest.unit == "person":
        raise IcodleError(
            f"{model.folder}: this model judges a person's whole history, and trends counts single "
            "posts. Give it to `icodle analyze`, or give trends a model of sentences or posts."
        )
    output = trends_output(request, folder)
    check_folder(output, [BY_PERSON, OVER_TIME, BY_GROUP, REPORT], quotes_text=request.show_text)
    metadata = read_metadata(request)
    found = find(model, metadata, tally(model, metadata))
    page = report(found)
    with output.writing() as new:
        write_sheets(found, new)
        write(new / REPORT, page)
    for note in [*left_out(found), *[SUPPORT_NOTICE] * bool(found.tally.risk.any())]:
        progress.note(note)
    return found
