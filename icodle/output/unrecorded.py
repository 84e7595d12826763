"""Recognising icodle's files in a folder with no record of them, as icodle 0.1 wrote.

A name proves nothing, so each file must also read as icodle's did.
"""

import html
import re
from pathlib import Path

import msgspec

from icodle.files import sha256

HEAD_BYTES = 2**18

_PAGE = r"<!doctype html>.*content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\""
_MODEL_PAGE = _PAGE + r".*</h1>\s*<p>A \w+ model with \d+ classes\.</p>"
_CARD = (
    r"# [^\n]*\s+[^\n]*, trained with icodle\. .* may list words from that text\.\s*\Z"
    r"|# The bundled model\s.* nor in any clinical setting\.\s*\Z"
)
_METRICS = r'\{\n  "test": \{\n    "accuracy": .*"kappa": .*"calibration_error": '
_EXPERIMENT = r"name: [^#]*\nseed: \d+\s+data:\s+text:[^#]*\n  split_seed: [^#]*\Z"
_PREVALENCE = r"user,[^\n]*posts,read_posts,unreadable_posts,empty_posts,risk_posts,"
_PNG = r".PNG.{0,100}Matplotlib"
_COMPARE_FIGURE = re.compile(
    r"(spread|speed|learning-curves|reliability|roc|precision-recall|confusion-(best|second)|data)"
    r"(-\d+)?\.(png|pdf)"
)
_SAVED_MODEL = ("1/saved_model.pb", "1/fingerprint.pb", "1/variables/variables.*", "1/assets/*")

# Without the first file of a kind, none of its others is taken for icodle's.
_CONTENTS = {
    "model": {
        "icodle.json": r'.{0,3}\{\s*"format_version":',
        "README.md": _CARD,
        "experiment.yaml": _EXPERIMENT,
        "metrics.json": _METRICS,
        "report.html": _MODEL_PAGE,
    },
    "evaluate": {"report.html": _MODEL_PAGE, "metrics.json": _METRICS},
    "compare": {
        "report.html": _PAGE + r".*</h1>\s*<p>A comparison of models\.</p>",
        "results.csv": r"name,[^\n]*status,accuracy,macro_f1,",
        "results.md": r"# [^\n]*\s+## (Results|Failed)[^\n]*\s+\| ",
        "results.tex": r"% Needs \\usepackage\{booktabs",
        "best.yaml": _EXPERIMENT,
    },
    "tune": {
        "trials.csv": r"trial,[^\n]*,sd,best_epoch,status,error\s",
        "report.html": _PAGE + r">\s*<title>Tuning ",
        "best.yaml": _EXPERIMENT,
    },
    "trends": {
        "report.html": _PAGE + r">\s*<title>Trends: ([^<]*)</title>",
        "prevalence.csv": _PREVALENCE,
        "prevalence-over-time.csv": _PREVALENCE,
        "prevalence-by-group.csv": r"column,group,against,measure,units,read_posts,share,",
    },
}


class _Manifest(msgspec.Struct):
    kind: str = ""
    files: dict[str, str] = {}


def recognise(folder: Path, kind: str) -> tuple[dict[str, str], str | None]:
    """The checksums of this kind of output's files, and whose they are if a title says so."""
    found = {name: _match(folder / name, each) for name, each in _CONTENTS.get(kind, {}).items()}
    if not (first := next(iter(found.values()), None)):
        return {}, None
    names = [name for name, match in found.items() if match]
    manifest = _manifest(folder) if kind == "model" else _Manifest()
    if manifest.kind in ("words", "encoder"):
        paths = [path for pattern in _SAVED_MODEL for path in folder.glob(pattern)]
        names += [path.relative_to(folder).as_posix() for path in paths if path.is_file()]
    elif kind == "compare":
        paths = [each for each in folder.glob("figures/*") if _COMPARE_FIGURE.fullmatch(each.name)]
        names += [f"figures/{each.name}" for each in paths if _match(each, _PNG + "|%PDF")]
    elif kind == "tune":
        figures = [f"figures/{Path(setting).name}.png" for setting in first[0].split(",")]
        names += [name for name in figures if _match(folder / name, _PNG)]
    files = {name: sha256(folder / name) for name in names} | manifest.files
    return files, html.unescape(first[1]) if kind == "trends" else None


def _match(path: Path, pattern: str) -> re.Match[str] | None:
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return re.match(pattern, file.read(HEAD_BYTES).decode(errors="replace"), re.DOTALL)


def _manifest(folder: Path) -> _Manifest:
    try:
        return msgspec.json.decode((folder / "icodle.json").read_bytes(), type=_Manifest)
    except ValueError:
        return _Manifest()
