"""The routes. The API is under /v1; /page is the journal page's own, and may change."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path

from icodle.web import api, metrics, openapi, page
from icodle.web.guard import HEALTH_PATH
from icodle.web.messages import Problem, Refusal, reply

GET, POST = ("GET", "HEAD"), ("POST",)


def _route(methods: tuple[str, ...], route: str, view: Callable[..., HttpResponse]) -> URLPattern:
    def checked(request: HttpRequest, **parts: str) -> HttpResponse:
        if request.method not in methods:
            raise Refusal(405, f"Use {methods[0]} here.", {"Allow": ", ".join(methods)})
        return view(request, **parts)

    return path(route.removeprefix("/"), checked)


urlpatterns = [
    _route(POST, "/v1/analyze", api.analyze),
    _route(GET, "/v1/model", api.about),
    _route(GET, HEALTH_PATH, api.health),
    _route(GET, "/metrics", metrics.report),
    _route(GET, "/openapi.json", openapi.describe),
    _route(GET, "/", page.journal),
    _route(GET, "/static/<name>", page.asset),
    _route(POST, "/page/marks", page.marks),
    _route(POST, "/page/thought", page.thought),
    _route(POST, "/page/response", page.check_response),
]


def handler404(request: HttpRequest, exception: Exception) -> HttpResponse:
    return reply(Problem("There is nothing here. /openapi.json lists the API."), 404)
