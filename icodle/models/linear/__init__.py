"""The scikit-learn models."""

from icodle.models.registry import Family, SearchSpace

_TERMS: SearchSpace = {"model.ngrams": [1, 2, 3], "model.features": ["tfidf", "counts"]}
_BALANCE: SearchSpace = {"training.balance": [0.0, 0.5, 1.0]}

FAMILY = Family(
    kind="baseline",
    settings=(
        f"{__name__}.settings:LogisticSettings",
        f"{__name__}.settings:SvmSettings",
        f"{__name__}.settings:NaiveBayesSettings",
        f"{__name__}.settings:ForestSettings",
    ),
    fit=f"{__name__}.fit:fit_baseline",
    load=f"{__name__}.scorer:BaselineScorer",
    search_space=lambda model: _BALANCE if model.reads_embedding else _TERMS | _BALANCE,
    card_text="A scikit-learn classifier",
)
