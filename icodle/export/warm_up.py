"""The requests that TensorFlow Serving runs before it serves a model."""

from collections.abc import Iterable
from itertools import product
from pathlib import Path

import tensorflow as tf
from tensorflow_serving.apis.prediction_log_pb2 import PredictionLog

FILE = Path("assets.extra", "tf_serving_warmup_requests")
_TEXTS = [
    "The ferry left on time.",
    "<p>I burnt the dinner. Maybe I can\u2019t do anything right.</p>",
    "i should have known better they must think im useless",
]
"""Written for this, so no training text gets into the folder."""


def write_warm_up(saved_model: Path, signatures: Iterable[str]) -> None:
    path = saved_model / FILE
    path.parent.mkdir()
    with tf.io.TFRecordWriter(str(path)) as writer:
        # One text a request, as a larger one could exceed the server's limit on a batch.
        for signature, text in product(signatures, _TEXTS):
            log = PredictionLog()
            request = log.predict_log.request
            request.model_spec.signature_name = signature
            request.inputs["text"].CopyFrom(tf.make_tensor_proto([text]))
            writer.write(log.SerializeToString())
