"""Counts and latencies for Prometheus. A label is a route or a status, never what a client sent.

There is no count of marks or of risk: on a site with one writer, that would tell what they wrote.
"""

import time
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from prometheus_client import CONTENT_TYPE_LATEST, Counter, Histogram, generate_latest

ARRIVED = "icodle.arrived"
"""In the environ: when the request came, where the server says, so that its wait counts too."""
REQUESTS = Counter("icodle_requests", "Requests answered.", ["route", "status"])
SECONDS = Histogram("icodle_request_duration_seconds", "Time to answer a request.", ["route"])
TEXTS = Counter("icodle_texts", "Texts analysed by /v1/analyze.")

View = Callable[[HttpRequest], HttpResponse]


def measure(get_response: View) -> View:
    """Middleware."""

    def measured(request: HttpRequest) -> HttpResponse:
        arrived = request.META.get(ARRIVED) or time.time()
        response = get_response(request)
        route = f"/{request.resolver_match.route}" if request.resolver_match else "none"
        REQUESTS.labels(route, response.status_code).inc()
        SECONDS.labels(route).observe(time.time() - arrived)
        return response

    return measured


def report(request: HttpRequest) -> HttpResponse:
    return HttpResponse(generate_latest(), content_type=CONTENT_TYPE_LATEST)
