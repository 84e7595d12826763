"""The model of posts that joins an encoder's vector to a holographic one of word features."""

from icodle.models import linear
from icodle.models.registry import Family

FAMILY = Family(
    kind="holographic",
    settings=(f"{__name__}.settings:HolographicSettings",),
    fit=f"{__name__}.fit:fit_holographic",
    load=f"{__name__}.scorer:PostScorer",
    search_space=linear.FAMILY.search_space,
    for_research=True,
)
