"""icodle's SavedModel, with TensorFlow alone."""

from pathlib import Path

import tensorflow as tf

from contenders import Predict


def load(folder: Path, signature: str = "serving_default") -> Predict:
    model = tf.saved_model.load(str(folder))

    def predict(texts: list[str]) -> dict:
        outputs = model.signatures[signature](text=tf.constant(texts))
        return {name: output.numpy() for name, output in outputs.items()}

    return predict
