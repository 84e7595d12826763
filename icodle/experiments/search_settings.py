"""The `search:` section, and a range under `tune:`."""

from typing import Annotated, Literal, Self, get_args

from pydantic import Field, model_validator

from icodle.settings import Settings

Metric = Literal["accuracy", "macro_f1", "roc_auc", "pr_auc", "mcc", "kappa"]
METRICS = get_args(Metric)


class SearchSettings(Settings):
    method: Literal["one_at_a_time", "random", "bayesian", "hyperband"] = "one_at_a_time"
    metric: Metric = "macro_f1"
    trials: Annotated[int, Field(ge=1, le=1000)] = 20
    """At most, for random and Bayesian search."""
    passes: Annotated[int, Field(ge=1, le=10)] = 1
    """How often a one-at-a-time search goes through the settings."""
    seeds: Annotated[int, Field(ge=1, le=20)] = 1
    """How many seeds score each trial, counting up from `seed`."""
    folds: Annotated[int, Field(ge=2, le=20)] | None = None
    """Score each trial on this many folds of the training rows. By default `data.folds`."""


class Range(Settings):
    """Of whole numbers, if both ends are."""

    min: int | float
    max: int | float
    log: bool = False
    steps: Annotated[int, Field(ge=2, le=100)] = 5
    """How many evenly spaced values a one-at-a-time search takes."""

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if self.min >= self.max or (self.log and self.min <= 0):
            raise ValueError("min must be below max, and above 0 with log")
        return self

    def at(self, share: float) -> int | float:
        """The value this far from one end to the other."""
        if self.log:
            value = self.min * (self.max / self.min) ** share
        else:
            value = self.min + (self.max - self.min) * share
        whole = isinstance(self.min, int) and isinstance(self.max, int)
        if whole:
            return round(value)
        short = float(f"{value:.3g}")
        return short if self.min <= short <= self.max else min(max(value, self.min), self.max)
