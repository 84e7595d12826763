"""Middleware: who is served, what a browser may do with a reply, and what reaches the log."""

import logging
import traceback
from base64 import b64decode
from collections.abc import Callable
from hmac import compare_digest

from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port, validate_host

from icodle.web import page
from icodle.web.messages import Problem, Refusal, reply
from icodle.web.site import Site, is_address, is_loopback, site_of

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
HEALTH_PATH = "/health"

logger = logging.getLogger("icodle.web")


class Guard:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        try:
            _admit(request, site_of(request))
            response = self.get_response(request)
        except Refusal as refusal:
            response = refusal.response
            if response.status_code == 401 and "text/html" in request.headers.get("Accept", ""):
                shown = page.wrong_token(request)
                response.content, response["Content-Type"] = shown.content, shown["Content-Type"]
        for name, value in HEADERS.items():
            response[name] = value
        response["Content-Length"] = len(response.content)
        if request.method == "HEAD":
            response.content = b""
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse:
        if isinstance(error, Refusal):
            return error.response
        # An exception's message may quote the text, so only its type and place are logged.
        place = "".join(traceback.format_tb(error.__traceback__))
        logger.error("%s in\n%s", type(error).__name__, place)
        return reply(Problem("The server failed. The text was not kept."), 500)


def _admit(request: HttpRequest, site: Site) -> None:
    if not _is_ours(request.META.get("HTTP_HOST", ""), site):
        raise Refusal(400, "The site does not go by that host name. See --allow-host.")
    # Another WSGI server may listen anywhere. A Unix socket gives no address.
    if site.is_local and not is_loopback(request.META.get("REMOTE_ADDR") or "localhost"):
        raise Refusal(403, "The site serves only its own computer. See ICODLE_TOKEN.")
    fetched_from = request.META.get("HTTP_SEC_FETCH_SITE")
    if request.method == "POST" and fetched_from in ("cross-site", "same-site"):
        raise Refusal(403, "Pages of other sites may not send text here.")
    if site.token and request.path_info != HEALTH_PATH:
        given = _token(request.META.get("HTTP_AUTHORIZATION", ""))
        if not compare_digest(given, site.token.encode()):
            raise Refusal(
                401,
                "Send the token as `Authorization: Bearer TOKEN`, or in a browser as the password.",
                {"WWW-Authenticate": 'Basic realm="icodle"'},
            )


def _is_ours(header: str, site: Site) -> bool:
    """Stops a page from reaching the site under its own name, by DNS rebinding."""
    host = split_domain_port(header)[0].strip("[]")
    by_address = is_address(host) and not site.is_local
    return is_loopback(host) or by_address or validate_host(host, site.hosts)


def _token(authorization: str) -> bytes:
    scheme, _, value = authorization.partition(" ")
    if scheme.lower() == "bearer":
        return value.strip().encode()
    try:
        return b64decode(value).partition(b":")[2]
    except ValueError:
        return b""
