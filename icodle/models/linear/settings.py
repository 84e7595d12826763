"""The `model:` section of each scikit-learn model, and its estimator.

A setting that lists several values is grid-searched on dev data.
"""

from collections.abc import Iterator
from itertools import product
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field, PositiveFloat, PositiveInt

from icodle.settings import ModelSettings, OneOrMore

Positives = Annotated[OneOrMore[PositiveFloat], Field(min_length=1)]


class BaselineSettings(ModelSettings):
    features: Literal["counts", "tfidf", "pooled"] = "tfidf"
    """`pooled` is the embedding's mean vector, and the default if embedding.source is given."""
    ngrams: Annotated[int, Field(ge=1, le=4)] = 2
    """The longest run of words that is a feature."""
    max_features: PositiveInt | None = None
    stop_words: bool = True
    """Whether common English words count as features."""

    has_epochs: ClassVar[bool] = False
    searched: ClassVar[tuple[str, ...]] = ()

    @property
    def reads_embedding(self) -> bool:
        return self.features == "pooled"

    def grid(self) -> Iterator[dict[str, Any]]:
        for values in product(*(getattr(self, name) for name in self.searched)):
            yield dict(zip(self.searched, values, strict=True))

    def estimator(self, point: dict[str, Any], seed: int) -> Any:
        raise NotImplementedError


class LogisticSettings(BaselineSettings):
    type: Literal["logistic"] = "logistic"
    c: Positives = (0.01, 0.1, 1, 10)
    uses_seed: ClassVar[bool] = False
    searched = ("c",)

    def estimator(self, point: dict[str, Any], seed: int) -> Any:
        from sklearn.linear_model import LogisticRegression

        return LogisticRegression(C=point["c"], max_iter=300)


class SvmSettings(BaselineSettings):
    type: Literal["svm"] = "svm"
    c: Positives = (0.01, 0.1, 1)
    searched = ("c",)

    def estimator(self, point: dict[str, Any], seed: int) -> Any:
        from sklearn.svm import LinearSVC

        return LinearSVC(C=point["c"], random_state=seed)


class NaiveBayesSettings(BaselineSettings):
    type: Literal["naive_bayes"] = "naive_bayes"
    alpha: Positives = (0.03, 0.3, 1)
    uses_seed: ClassVar[bool] = False
    searched = ("alpha",)

    def estimator(self, point: dict[str, Any], seed: int) -> Any:
        from sklearn.naive_bayes import GaussianNB, MultinomialNB

        if self.features == "pooled":
            return GaussianNB(var_smoothing=point["alpha"])
        return MultinomialNB(alpha=point["alpha"])


class ForestSettings(BaselineSettings):
    type: Literal["forest"] = "forest"
    trees: Annotated[OneOrMore[PositiveInt], Field(min_length=1)] = (100,)
    depth: Annotated[OneOrMore[PositiveInt | None], Field(min_length=1)] = (10, 40)
    searched = ("trees", "depth")

    def estimator(self, point: dict[str, Any], seed: int) -> Any:
        from sklearn.ensemble import RandomForestClassifier

        return RandomForestClassifier(point["trees"], max_depth=point["depth"], random_state=seed)
