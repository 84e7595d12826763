"""What every architecture has: settings, and an `encode`."""

from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

from pydantic import Field, PositiveFloat

from icodle.settings import ModelSettings, Rate

if TYPE_CHECKING:
    from keras import KerasTensor

Size = Annotated[int, Field(ge=1, le=4096)]


class NetworkSettings(ModelSettings):
    activation: Literal[
        "relu", "tanh", "sigmoid", "softplus", "softsign", "softmax", "elu", "selu", "linear"
    ] = "relu"
    """Of the pooled features and the hidden layer; never of the output."""
    dropout: Rate = 0.5
    hidden: Size | None = None
    """Units of a dense layer between the pooled features and the output."""
    max_norm: PositiveFloat | None = None
    """A cap on the length of each output's weight vector."""

    can_learn_risk: ClassVar[bool] = True

    def encode(self, vectors: "KerasTensor", mask: "KerasTensor") -> "KerasTensor":
        """It imports Keras itself, so that an experiment is checked without that."""
        raise NotImplementedError
