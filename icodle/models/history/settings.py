"""The `model:` section of the model of a person's history."""

from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Union

from pydantic import BeforeValidator, Field, NonNegativeFloat, ValidationError

from icodle.models import encoder
from icodle.models.words.cnn import CnnSettings
from icodle.models.words.settings import NetworkSettings, Size
from icodle.settings import ModelSettings, Rate

_ENCODERS: dict[str, Any] = encoder.FAMILY.types


def _encoder(written: Any) -> NetworkSettings:
    """A type's name, or a section like that of `model:`."""
    if isinstance(written, NetworkSettings):
        return written
    section = written if isinstance(written, dict) else {"type": written}
    if not (settings := _ENCODERS.get(str(section.get("type", "cnn")))):
        raise ValueError(f"the encoder's type is one of {', '.join(_ENCODERS)}")
    try:
        return settings.model_validate(section)
    except ValidationError as error:
        problem = error.errors()[0]
        raise ValueError(f"{problem['loc'][0]}: {problem['msg'].lower()}") from None


if TYPE_CHECKING:
    AnyEncoder = NetworkSettings
else:
    _Section = Union[*_ENCODERS.values()]
    _Written = Literal[*_ENCODERS] | _Section
    AnyEncoder = Annotated[_Section, BeforeValidator(_encoder, json_schema_input_type=_Written)]


class HistorySettings(ModelSettings):
    """One encoder for every post, and an LSTM with attention over a person's posts."""

    type: Literal["history"] = "history"
    encoder: AnyEncoder = CnnSettings()
    """cnn, lstm or transformer, or a section with that type and its settings."""
    units: Size = 32
    """Of the LSTM over posts."""
    dropout: Rate = 0.2
    """Of the person's vector."""
    distortion_weight: NonNegativeFloat = 1.0
    """How much the distortion head's loss counts beside the person's. At 0 there is no head."""
    confidence: Annotated[float, Field(ge=0.5, lt=1)] = 0.7
    """How sure the bundled model must be, either way, for a post to get a pseudo-label."""
    sampled_posts: Size = 32
    """How many of a person's posts one training step reads. Prediction reads them all."""
    sampled_tokens: Size = 128
    """How much of a post one training step reads."""

    defaults: ClassVar[dict[str, Any]] = {"data.unit": "person", "training.batch_size": 8}

    @property
    def fine_tunes_encoder(self) -> bool:
        return self.encoder.fine_tunes_encoder

    @property
    def uses_bundled_model(self) -> bool:
        return bool(self.distortion_weight)
