"""An LSTM after spatial dropout, in one direction or both, and max over time."""

from typing import TYPE_CHECKING, Literal

from icodle.models.words.pooling import max_over_time
from icodle.models.words.settings import NetworkSettings, Size
from icodle.settings import Rate

if TYPE_CHECKING:
    from keras import KerasTensor


class LstmSettings(NetworkSettings):
    type: Literal["lstm"] = "lstm"
    units: Size = 100
    """For each direction."""
    bidirectional: bool = True
    spatial_dropout: Rate = 0.2
    dropout: Rate = 0.3

    def encode(self, vectors: "KerasTensor", mask: "KerasTensor") -> "KerasTensor":
        """(batch, tokens, width) and (batch, tokens, 1) -> (batch, directions * units)."""
        from keras import layers

        from icodle.models.words.layers import Reverse

        vectors = layers.SpatialDropout1D(self.spatial_dropout)(vectors)
        # Both directions meet the padding last, so neither needs a mask, which slows each step.
        directions = [vectors, Reverse()(vectors, mask)] if self.bidirectional else [vectors]
        states = [layers.LSTM(self.units, return_sequences=True)(each) for each in directions]
        return max_over_time(layers.Concatenate()(states) if len(states) > 1 else states[0], mask)
