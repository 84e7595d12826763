"""The OpenAPI description, built from the records that the API reads and writes."""

import msgspec
from django.http import HttpRequest, HttpResponse

from icodle.inference.analysis import Analysis
from icodle.version import __version__
from icodle.web.api import About, Batch, Health, OneText, Results
from icodle.web.guard import HEALTH_PATH
from icodle.web.messages import LIMITS, Problem, reply
from icodle.web.site import site_of

_SCHEMAS = msgspec.json.schema_components(
    [OneText, Batch, Analysis, Results, About, Health, Problem],
    ref_template="#/components/schemas/{name}",
)[1]


def _body(description: str, *shapes: type) -> dict:
    options = [{"$ref": f"#/components/schemas/{shape.__name__}"} for shape in shapes]
    schema = {"oneOf": options} if len(options) > 1 else options[0]
    return {"description": description, "content": {"application/json": {"schema": schema}}}


def _operation(name: str, summary: str, *shapes: type) -> dict:
    responses = {"200": _body(summary, *shapes), "4XX": _body("Why it was refused", Problem)}
    return {"operationId": name, "summary": summary, "responses": responses}


_ANALYZE = _operation("analyze", "Verdicts on texts and their sentences", Analysis, Results) | {
    "description": (
        f"A request holds at most {LIMITS.body_bytes:,} bytes, {LIMITS.texts:,} texts and "
        f"{LIMITS.characters:,} characters ({LIMITS.explained_characters:,} with `explain`). "
        "More is refused with 413. `start` and `end` count code points."
    ),
    "requestBody": _body("One text, or a batch", OneText, Batch) | {"required": True},
}
_METRICS = {
    "operationId": "metrics",
    "summary": "Counts and latencies",
    "responses": {"200": {"description": "Prometheus's format", "content": {"text/plain": {}}}},
}
_DESCRIPTION = {
    "openapi": "3.1.0",
    "info": {"title": "icodle", "version": __version__},
    "paths": {
        "/v1/analyze": {"post": _ANALYZE},
        "/v1/model": {"get": _operation("model", "The model's labels, hash and card", About)},
        "/metrics": {"get": _METRICS},
        HEALTH_PATH: {"get": _operation("health", "The site is up", Health) | {"security": []}},
    },
    "components": {
        "schemas": _SCHEMAS,
        "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
    },
}


def describe(request: HttpRequest) -> HttpResponse:
    return reply(_DESCRIPTION | {"security": [{"token": []}] if site_of(request).token else []})
