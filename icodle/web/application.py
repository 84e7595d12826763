"""A site as a WSGI application."""

from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings
from django.core.wsgi import get_wsgi_application

from icodle.web import urls
from icodle.web.site import ENVIRON_KEY, Site

SETTINGS = {
    # Imported here, so that a missing package stops the start and not each request.
    "ROOT_URLCONF": urls.__name__,
    "MIDDLEWARE": ["icodle.web.metrics.measure", "icodle.web.guard.Guard"],
    "USE_I18N": False,
    # Django logs the path of each refused request, and a client may have put text there.
    "LOGGING": {
        "version": 1,
        "disable_existing_loggers": False,
        "handlers": {"none": {"class": "logging.NullHandler"}},
        "loggers": {"django": {"handlers": ["none"], "propagate": False}},
    },
}


def create_application(site: Site) -> WSGIApplication:
    if not settings.configured:
        settings.configure(**SETTINGS)
    django = get_wsgi_application()

    def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        # Django's settings belong to the process, so the site travels with each request.
        environ[ENVIRON_KEY] = site
        # No route takes a query or a charset, so Django need not parse, or fail on, either.
        environ["QUERY_STRING"] = environ["CONTENT_TYPE"] = ""
        return django(environ, start_response)

    return application
