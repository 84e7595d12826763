"""Kim's (2014) convolutional network: filters of several widths, and max over time."""

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from icodle.models.words.settings import NetworkSettings, Size
from icodle.settings import OneOrMore, Rate

if TYPE_CHECKING:
    from keras import KerasTensor

Width = Annotated[int, Field(ge=1, le=32)]


class CnnSettings(NetworkSettings):
    type: Literal["cnn"] = "cnn"
    filter_widths: Annotated[OneOrMore[Width], Field(min_length=1)] = (2, 3, 4, 5)
    filters: Size = 100
    """For each width."""
    dilations: tuple[Width, ...] = ()
    """Residual convolutions of width 3 that come first, and give each word its context."""
    levels: Annotated[int, Field(ge=0, le=8)] = 0
    """Further convolutions, each over half as many positions, which see ever longer phrases."""
    spatial_dropout: Rate = 0.2
    dropout: Rate = 0.3

    @property
    def can_be_quantized(self) -> bool:
        return self.activation == "relu" and not self.levels

    def token_maps(self, vectors: "KerasTensor", mask: "KerasTensor") -> "KerasTensor":
        """(batch, tokens, width) and its mask -> (batch, tokens, widths * filters)."""
        from keras import layers, ops

        from icodle.models.words.layers import Convolution

        vectors = layers.SpatialDropout1D(self.spatial_dropout)(vectors)
        for dilation in self.dilations:
            vectors += ops.relu(Convolution(vectors.shape[-1], 3, dilation)(vectors, mask))
        each = [Convolution(self.filters, width)(vectors, mask) for width in self.filter_widths]
        return ops.concatenate(each, axis=2)

    def encode(self, vectors: "KerasTensor", mask: "KerasTensor") -> "KerasTensor":
        """(batch, tokens, width) and its mask -> (batch, (1 + levels) * widths * filters)."""
        from keras import ops

        from icodle.models.words.layers import Convolution, Halve

        maps = self.token_maps(vectors, mask)
        pooled = [ops.max(maps, axis=1)]
        for _ in range(self.levels):
            maps, mask = ops.relu(Halve()(maps)), Halve()(mask)
            maps += Convolution(maps.shape[-1], 3)(maps, mask)
            pooled.append(ops.max(maps, axis=1))
        return ops.concatenate(pooled, axis=1)
