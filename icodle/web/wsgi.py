"""The entry point for other WSGI servers, set up by environment variables."""

import os

from icodle.models.loading import load
from icodle.reports.wording import SUPPORT_NOTICE
from icodle.web.application import create_application
from icodle.web.site import Site


def _threshold(variable: str) -> float | None:
    return float(value) if (value := os.environ.get(variable)) else None


application = create_application(
    Site(
        load(
            os.environ.get("ICODLE_MODEL") or None,
            flag_threshold=_threshold("ICODLE_FLAG_THRESHOLD"),
            risk_threshold=_threshold("ICODLE_RISK_THRESHOLD"),
        ),
        token=os.environ.get("ICODLE_TOKEN"),
        public=os.environ.get("ICODLE_PUBLIC", "").lower() in ("1", "true", "yes"),
        hosts=tuple(os.environ.get("ICODLE_HOSTS", "").split()),
        support_notice=os.environ.get("ICODLE_SUPPORT_NOTICE") or SUPPORT_NOTICE,
    )
)
