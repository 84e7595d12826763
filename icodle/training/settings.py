"""The sections on training: its loop, thresholds, teacher, second stage and reader."""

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
    vector_learning_rate: NonNegativeFloat | None = None
    """For trainable word vectors, whose rows are updated alone whatever the optimizer."""
    schedule: Literal["constant", "decay"] = "constant"
    """With `decay`, the rates warm up briefly and then fall to zero by the last epoch."""
    adversarial: Annotated[float, Field(ge=0, le=2)] | None = None
    """How far a text's word vectors are moved against the network. By default, for small data."""
    balance: Annotated[float, Field(ge=0, le=1)] = 0.5
    """Rare classes weigh more: 0 not at all, 1 until every class weighs the same."""


class ThresholdSettings(Settings):
    """Each is chosen on dev data unless it is given here."""

    flag: Threshold | None = None
    risk: Threshold | None = None
    detector: Threshold | None = None
    """With `risk: learn`: the probability from which the reader marks risk by itself."""


class DistillationSettings(Settings):
    teacher: Source | dict[str, Any]
    """A model folder, or the model, embedding and training sections of one to train first."""
    trusted: OneOrMore[str] = ()
    """Sources of `data.train`, by name, whose labels stand in for a slow teacher's scores."""
    unlabelled: OneOrMore[Source] = ()
    """Tables with a column of text, or text files with one text a line."""
    augmented: Annotated[int, Field(ge=0, le=10_000_000)] = 0
    """How many altered copies of the labelled texts the teacher also scores."""
    unpunctuated: Annotated[float, Field(ge=0, le=1)] = 0
    """The share of the texts that the student also learns in lower case, with no punctuation."""
    temperature: PositiveFloat = 2.0
    """Softens the teacher's scores, so that the student also learns how it ranks clear cases."""


class SecondStageSettings(Settings):
    source: Source = "hf:sentence-transformers/all-MiniLM-L6-v2"
    """The BERT that it starts from."""
    layers: PositiveInt = 4
    """How many of that encoder's layers it keeps, from the lowest."""
    precision: Literal["float32", "mixed_bfloat16"] = "float32"
    """In training only."""
    training: TrainingSettings = TrainingSettings(
        epochs=2, batch_size=64, learning_rate=1e-4, vector_learning_rate=2e-4, schedule="decay"
    )
    score: tuple[Threshold, Threshold] = (0.15, 0.95)
    """It checks a sentence whose score by the first stage lies between these."""
    risk: tuple[Threshold, Threshold] = (0.1, 0.8)
    """Or whose probability of risk does, with `risk: learn`."""
    weight: Annotated[float, Field(gt=0, le=1)] = 0.7
    """Its share of such a sentence's logits."""
    alone: ThresholdSettings = ThresholdSettings()
    """The thresholds of the first stage when it is used alone."""


class ReaderSettings(Settings):
    filters: PositiveInt = 128
    training: TrainingSettings = TrainingSettings(
        epochs=8, batch_size=16, learning_rate=0.004, vector_learning_rate=0.003, schedule="decay"
    )
    """Its batches are counted in windows of 512 tokens."""
    end: Threshold = 0.4
    """The probability from which a sentence ends."""
    risk: Threshold = 0.3
    """The probability from which the reader marks risk, for a model that relies on it alone."""
