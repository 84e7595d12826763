"""Kim's (2014) convolutional network: filters of several widths, and max over time."""

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from icodle.networks.pooling import max_over_time
from icodle.networks.settings import NetworkSettings, Size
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
    spatial_dropout: Rate = 0.0


def encode(vectors: "KerasTensor", mask: "KerasTensor", settings: CnnSettings) -> "KerasTensor":
    """(batch, tokens, width) and (batch, tokens, 1) -> (batch, widths * filters)."""
    from keras import layers

    vectors = layers.SpatialDropout1D(settings.spatial_dropout)(vectors)
    for dilation in settings.dilations:
        context = layers.Conv1D(
            vectors.shape[-1], 3, padding="same", dilation_rate=dilation, activation="relu"
        )
        vectors = vectors + context(vectors) * mask
    pooled = [
        max_over_time(layers.Conv1D(settings.filters, width, padding="same")(vectors), mask)
        for width in settings.filter_widths
    ]
    return layers.Concatenate()(pooled) if len(pooled) > 1 else pooled[0]
