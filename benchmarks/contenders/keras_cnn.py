"""The usual Keras CNN over trainable word vectors, exported as a SavedModel of raw text."""

from pathlib import Path

import numpy as np
import tensorflow as tf

from contenders import Predict, Task

WIDTH = 300
"""Of random vectors, as of word2vec's."""
EPOCHS = 2
TRAINING_BATCH = 50
BATCH = 128


def train(task: Task, folder: Path) -> None:
    import keras
    from usual_fitting import fit
    from usual_keras import build

    from icodle.embeddings.published import open_vectors

    keras.utils.set_random_seed(1)
    table = None
    if task.vectors:
        words = build("cnn", task.texts)[0].get_vocabulary()
        matrix, found = open_vectors(task.vectors).lookup(words)
        table = {word: row for word, row, known in zip(words, matrix, found, strict=True) if known}
    vectorize, network = build("cnn", task.texts, table, len(task.classes), width=WIDTH)
    fit(network, vectorize, task, EPOCHS, TRAINING_BATCH)
    # A new model over the same layers leaves Adam's state out of the export.
    text = keras.Input((), dtype="string", name="text")
    bare = keras.Model(network.input, network.output)
    keras.Model(text, bare(vectorize(text))).export(folder, verbose=False)


def load(folder: Path) -> Predict:
    model = tf.saved_model.load(str(folder))
    return lambda texts: np.vstack(
        [model.serve(tf.constant(texts[at : at + BATCH])) for at in range(0, len(texts), BATCH)]
    )
