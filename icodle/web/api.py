"""The HTTP API."""

import msgspec
from django.http import HttpRequest, HttpResponse

from icodle.forms import FORMS, display_name
from icodle.inference.analysis import Analysis
from icodle.inference.manifest import Thresholds
from icodle.version import __version__
from icodle.web.messages import LIMITS, Limits, Refusal, check_limit, read, reply
from icodle.web.metrics import TEXTS
from icodle.web.site import site_of


class OneText(msgspec.Struct, forbid_unknown_fields=True):
    text: str
    id: str | None = None
    explain: bool = False


class Batch(msgspec.Struct, forbid_unknown_fields=True):
    texts: list[str]
    explain: bool = False


class Results(msgspec.Struct):
    results: list[Analysis]


class Label(msgspec.Struct):
    key: str
    name: str
    definition: str | None
    questions: list[str]


class About(msgspec.Struct):
    name: str
    version: str
    """That of icodle."""
    hash: str
    """The SHA-256 of the model's files, labels, calibration and thresholds."""
    thresholds: Thresholds
    labels: list[Label]
    has_none: bool
    unit: str
    marks_risk: bool
    support_notice: str
    limits: Limits
    card: str
    """The model card, in Markdown."""


class Health(msgspec.Struct):
    status: str


def analyze(request: HttpRequest) -> HttpResponse:
    model = site_of(request).model
    fields = read(request, dict[str, msgspec.Raw])
    if ("text" in fields) == ("texts" in fields):
        raise Refusal(400, 'Give either "text", a string, or "texts", a list of strings.')
    if "text" in fields:
        one = read(request, OneText)
        _accept([one.text], one.explain)
        return reply(model.analyze(one.text, id=one.id, explain=one.explain))
    batch = read(request, Batch)
    _accept(batch.texts, batch.explain)
    return reply(Results(list(model.analyze_many(batch.texts, explain=batch.explain))))


def about(request: HttpRequest) -> HttpResponse:
    site = site_of(request)
    model = site.model
    card = model.folder / "README.md" if model.folder else None
    # A model folder may come from a stranger, and a link in it could point at any file.
    has_card = card and card.is_file() and not card.is_symlink()
    return reply(
        About(
            name=model.manifest.name,
            version=__version__,
            hash=model.hash,
            thresholds=model.rules.thresholds,
            labels=[_label(key) for key in model.labels],
            has_none=model.manifest.has_none,
            unit=model.manifest.unit,
            marks_risk=model.marks_risk,
            support_notice=site.support_notice,
            limits=LIMITS,
            card=card.read_text(encoding="utf-8", errors="replace") if card and has_card else "",
        )
    )


def health(request: HttpRequest) -> HttpResponse:
    return reply(Health("ok"))


def _accept(texts: list[str], explain: bool) -> None:
    check_limit(len(texts), LIMITS.texts, "texts")
    limit = LIMITS.explained_characters if explain else LIMITS.characters
    check_limit(sum(map(len, texts)), limit, "characters")
    TEXTS.inc(len(texts))


def _label(key: str) -> Label:
    form = FORMS.get(key)
    return Label(
        key, display_name(key), form.definition if form else None, form.questions if form else []
    )
