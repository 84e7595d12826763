"""The `training:`, `thresholds:` and `distillation:` sections."""

from typing import Annotated, Any, Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from icodle.settings import OneOrMore, Settings, Source

Threshold = Annotated[float, Field(gt=0, lt=1)]


class TrainingSettings(Settings):
    epochs: PositiveInt = 15
    """At most. The best one on dev data is kept."""
    patience: PositiveInt = 3
    """Stop after this many epochs with no gain."""
    epoch_size: PositiveInt | None = None
    """Draw this many examples for each epoch, the weightier more often. By default, all."""
    batch_size: PositiveInt = 50
    optimizer: Literal[
        "adam", "adamw", "adamax", "nadam", "rmsprop", "adagrad", "adadelta", "sgd"
    ] = "adam"
    learning_rate: PositiveFloat | None = None
    """By default the usual one for the optimizer."""
    vector_learning_rate: NonNegativeFloat = 0.001
    """For trainable word vectors, whose rows are updated alone whatever the optimizer."""
    schedule: Literal["constant", "decay"] = "constant"
    """With `decay`, the rates warm up briefly and then fall to zero by the last epoch."""
    balance: Annotated[float, Field(ge=0, le=1)] = 0.5
    """Rare classes weigh more: 0 not at all, 1 until every class weighs the same."""


class ThresholdSettings(Settings):
    """Each is chosen on dev data unless it is given here."""

    flag: Threshold | None = None
    risk: Threshold | None = None


class DistillationSettings(Settings):
    teacher: Source | dict[str, Any]
    """A model folder, or the model, embedding and training sections of one to train first."""
    unlabelled: OneOrMore[Source] = ()
    """Tables with a column of text, or text files with one text a line."""
    augmented: Annotated[int, Field(ge=0, le=10_000_000)] = 0
    """How many altered copies of the labelled texts the teacher also scores."""
    temperature: PositiveFloat = 2.0
    """Softens the teacher's scores, so that the student also learns how it ranks clear cases."""
