"""The part of a network that lies above the token vectors."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

import keras
import numpy as np
from keras import layers

from icodle.files import write_json
from icodle.models.registry import model_types
from icodle.models.words.cnn import CnnSettings
from icodle.models.words.layers import Mask
from icodle.models.words.settings import NetworkSettings

SHAPE_FILE, WEIGHTS_FILE = "network.json", "weights.npz"


def features(
    vectors: keras.KerasTensor,
    mask: keras.KerasTensor,
    settings: NetworkSettings,
    per_token: bool = False,
) -> keras.KerasTensor:
    """(batch, tokens, width) and (batch, tokens, 1) -> (batch, features), or each token's."""
    encode = cast(CnnSettings, settings).token_maps if per_token else settings.encode
    pooled = encode(vectors, mask)
    pooled = layers.Dropout(settings.dropout)(layers.Activation(settings.activation)(pooled))
    return layers.Dense(settings.hidden, settings.activation)(pooled) if settings.hidden else pooled


@dataclass(frozen=True)
class QuantizationScales:
    """What 1 stands for in a quantized CNN: in each dimension of a token, and in each feature."""

    vectors: list[float]
    features: list[float]


@dataclass(frozen=True, eq=False)
class Head:
    settings: NetworkSettings
    network: keras.Model
    """Vectors and their mask -> (batch, 2 + labels) logits, in the order of `icodle.scoring`."""
    scales: QuantizationScales | None = None
    """Set where a CNN predicts in 8 bits. Its weights stay as trained, for fine-tuning."""

    @property
    def pooled(self) -> keras.KerasTensor:
        """The architecture's own output, after the activation."""
        return next(each for each in self.network.layers if type(each) is layers.Activation).output

    @property
    def per_token(self) -> bool:
        """Whether it is a CNN that gives logits for each token, and pools nothing."""
        return len(self.network.output_shape) == 3

    @classmethod
    def new(
        cls, settings: NetworkSettings, width: int, labels: int, per_token: bool = False
    ) -> "Head":
        inputs = [keras.Input((None, width)), keras.Input((None, 1))]
        cap = keras.constraints.MaxNorm(settings.max_norm) if settings.max_norm else None
        output = layers.Dense(2 + labels, kernel_constraint=cap)
        logits = output(features(inputs[0], inputs[1], settings, per_token))
        return cls(settings, keras.Model(inputs, logits))

    def over_ids(
        self, ids: keras.KerasTensor, vectors: keras.KerasTensor, **options: bool
    ) -> keras.KerasTensor:
        return self.network([vectors, Mask()(ids)], **options)

    def over_vectors(self) -> keras.Model:
        """A network for vectors that were computed beforehand, and are all zero for padding."""
        vectors = keras.Input(self.network.input_shape[0][1:])
        present = keras.ops.max(keras.ops.abs(vectors), axis=-1)
        return keras.Model(vectors, self.over_ids(present, vectors))

    def save(self, folder: Path) -> None:
        width, labels = self.network.input_shape[0][-1], self.network.output_shape[-1] - 2
        shape = {"settings": self.settings.model_dump(), "width": width, "labels": labels}
        write_json(folder / SHAPE_FILE, shape | {"steps": self.scales})
        np.savez(folder / WEIGHTS_FILE, *self.network.get_weights())

    @classmethod
    def load(cls, folder: Path, per_token: bool = False) -> "Head":
        shape = json.loads((folder / SHAPE_FILE).read_bytes())
        kind: Any = model_types()[shape["settings"]["type"]]
        head = cls.new(kind(**shape["settings"]), shape["width"], shape["labels"], per_token)
        with np.load(folder / WEIGHTS_FILE) as weights:
            head.network.set_weights(list(weights.values()))
        return (
            replace(head, scales=QuantizationScales(**shape["steps"]))
            if shape.get("steps")
            else head
        )
