"""The baseline that always answers the commonest class. It is stored as a scikit-learn model."""

from dataclasses import replace

from icodle.models import linear

FAMILY = replace(
    linear.FAMILY,
    settings=(f"{__name__}.settings:MajoritySettings",),
    fit=f"{__name__}.fit:fit_majority",
)
