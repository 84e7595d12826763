"""The model of a person's history: an encoder for each post, and attention over the posts."""

from icodle.models.registry import Family
from icodle.models.words import NETWORK_SPACE

FAMILY = Family(
    kind="history",
    settings=(f"{__name__}.settings:HistorySettings",),
    fit=f"{__name__}.fit:fit_history",
    load=f"{__name__}.scorer:HistoryScorer",
    model=f"{__name__}.model:HistoryModel",
    search_space=lambda _: NETWORK_SPACE,
    for_research=True,
    weighs_posts=True,
)
