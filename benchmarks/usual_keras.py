"""The usual Keras text classifier, as its tutorials write it, for benchmarks to compare with.

TextVectorization pads or cuts every text to 100 tokens, and the optimizer updates the whole
embedding table at each step. The layers have icodle's default sizes.
"""

from collections.abc import Mapping, Sequence

import keras
import numpy as np
from keras import layers

from icodle.models.words.cnn import CnnSettings
from icodle.models.words.lstm import LstmSettings

LENGTH = 100
MAX_WORDS = 20_000


def build(
    kind: str,
    texts: Sequence[str],
    table: Mapping[str, np.ndarray] | None = None,
    classes: int = 2,
    *,
    width: int = 100,
    optimizer: str = "adam",
    **settings: object,
) -> tuple[layers.TextVectorization, keras.Model]:
    """A vectorizer fitted to the texts, and a compiled network from its ids to class numbers.

    `table` has starting vectors by word, and `settings` are those of icodle's `model:` section.

        vectorize, network = build("cnn", texts, classes=3)
        network.fit(vectorize(texts), numbers)
    """
    vectorize = layers.TextVectorization(MAX_WORDS, output_sequence_length=LENGTH)
    vectorize.adapt(list(texts))
    words = vectorize.get_vocabulary()
    width = len(next(iter(table.values()))) if table else width
    ids = keras.Input((LENGTH,), dtype="int64")
    embedding = layers.Embedding(len(words), width)
    vectors = embedding(ids)
    if table:
        (start,) = embedding.get_weights()
        rows = [table.get(word, row) for word, row in zip(words, start, strict=True)]
        embedding.set_weights([np.stack(rows)])

    sizes = {"cnn": CnnSettings, "lstm": LstmSettings}[kind](**settings)
    pooled = _cnn(vectors, sizes) if kind == "cnn" else _lstm(vectors, sizes)
    features = layers.Dropout(sizes.dropout)(layers.Activation(sizes.activation)(pooled))
    network = keras.Model(ids, layers.Dense(classes, "softmax")(features))
    network.compile(optimizer, "sparse_categorical_crossentropy", metrics=["accuracy"])
    return vectorize, network


def _cnn(vectors: keras.KerasTensor, sizes: CnnSettings) -> keras.KerasTensor:
    maps = [layers.Conv1D(sizes.filters, width)(vectors) for width in sizes.filter_widths]
    return keras.ops.concatenate([layers.GlobalMaxPooling1D()(each) for each in maps], axis=-1)


def _lstm(vectors: keras.KerasTensor, sizes: LstmSettings) -> keras.KerasTensor:
    lstm = layers.LSTM(sizes.units, return_sequences=True)
    reader = layers.Bidirectional(lstm) if sizes.bidirectional else lstm
    dropped = layers.SpatialDropout1D(sizes.spatial_dropout)(vectors)
    return layers.GlobalMaxPooling1D()(reader(dropped))
