"""The entry point for other WSGI servers, set up by environment variables."""

import os

from icodle.models.loading import load
from icodle.reports.wording import SUPPORT_NOTICE
from icodle.web.application import create_application
from icodle.web.site import Site

application = create_application(
    Site(
        load(os.environ.get("ICODLE_MODEL") or None),
        token=os.environ.get("ICODLE_TOKEN"),
        public=os.environ.get("ICODLE_PUBLIC", "").lower() in ("1", "true", "yes"),
        hosts=tuple(os.environ.get("ICODLE_HOSTS", "").split()),
        support_notice=os.environ.get("ICODLE_SUPPORT_NOTICE") or SUPPORT_NOTICE,
    )
)
