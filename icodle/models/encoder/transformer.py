"""A BERT-style encoder, fine-tuned whole, under the mean of its token vectors."""

from typing import TYPE_CHECKING, Any, ClassVar, Literal

from pydantic import NonNegativeInt

from icodle.models.words.pooling import mean_over_time
from icodle.models.words.settings import NetworkSettings
from icodle.settings import Rate

if TYPE_CHECKING:
    from keras import KerasTensor


class TransformerSettings(NetworkSettings):
    type: Literal["transformer"] = "transformer"
    activation: Literal["linear", "tanh", "relu"] = "linear"
    dropout: Rate = 0.1
    frozen_layers: NonNegativeInt = 0
    """Leave this many of the lowest layers, and then the embeddings too, as they are."""
    precision: Literal["float32", "mixed_bfloat16"] = "float32"
    """bfloat16 is several times faster on a recent GPU, and agrees across batches only to 1e-2."""

    defaults: ClassVar[dict[str, Any]] = {
        "embedding.source": "hf:sentence-transformers/all-MiniLM-L6-v2",
        "training.epochs": 3,
        "training.batch_size": 32,
        "training.learning_rate": 5e-5,
        "training.schedule": "decay",
    }

    @property
    def fine_tunes_encoder(self) -> bool:
        return True

    def encode(self, vectors: "KerasTensor", mask: "KerasTensor") -> "KerasTensor":
        """(batch, tokens, width) and (batch, tokens, 1) -> (batch, width)."""
        return mean_over_time(vectors, mask)
