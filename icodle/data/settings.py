"""The `data:` section."""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from icodle.settings import OneOrMore, Settings, Source

Share = Annotated[float, Field(gt=0, le=0.45)]


def _as_written(label: Any) -> Any:
    """YAML reads the labels true and false as booleans."""
    return str(label).lower() if isinstance(label, bool) else label


Label = Annotated[str, BeforeValidator(_as_written)]


class Columns(Settings):
    """How to read a labelled table. The usual column names are found without these."""

    text: str | None = None
    labels: OneOrMore[str] = ()
    """A column of labels, several such, or one column of 0 and 1 for each label."""
    votes: OneOrMore[str] = ()
    """A column of {label: count}, or one column of labels for each rater."""
    group: str | None = None
    """Rows that share this, such as an author, stay on one side of a split."""
    none: OneOrMore[str] = ()
    """Your own words for "no label applies"."""
    rename: dict[Label, Label | None] = Field(default_factory=dict)
    """A new name for each of these labels of the files. With null, the label is dropped."""
    unit: Literal["sentence", "document", "person"] | None = None
    """What the model judges. By default sentences for the ten forms, and otherwise documents."""


class DataSettings(Columns):
    train: Annotated[OneOrMore[Source], Field(min_length=1)]
    dev: OneOrMore[Source] = ()
    test: OneOrMore[Source] = ()
    classes: tuple[Label, ...] = ()
    """Every allowed label, in order. By default they are found in the data."""
    keep: OneOrMore[str] = ()
    """Use only the rows whose main label is one of these, which may include `none`."""
    limit: PositiveInt | None = None
    """Train on a stratified sample of at most this many rows, drawn with `split_seed`."""
    weights: dict[str, PositiveFloat] = Field(default_factory=dict)
    """How much the rows of a source count in training, by its name or file name."""
    dev_share: Share = 0.1
    test_share: Share = 0.15
    split_by: Literal["group", "row"] = "group"
    """With `row`, groups and near-duplicates may fall on both sides of a split."""
    split_seed: NonNegativeInt = 0
    """Apart from `seed`, so that runs with different seeds are tested on the same rows."""
    folds: Annotated[int, Field(ge=2, le=20)] | None = None
    """Cross-validate: each fold is the test split in turn."""
    fold: NonNegativeInt = 0
    """The fold that one run is tested on."""

    @model_validator(mode="after")
    def _folds_make_sense(self) -> Self:
        if self.folds and self.test:
            raise ValueError("folds make their own test splits. Remove folds or test")
        if self.fold >= (self.folds or 1):
            raise ValueError("fold counts from 0, and must be less than folds")
        return self
