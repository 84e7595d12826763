"""A word network as ONNX."""

import logging

import tensorflow as tf
import tf2onnx

from icodle.networks.layers import prepare_export
from icodle.networks.scorers import WordScorer

OPSET = 17


def to_onnx(scorer: WordScorer) -> bytes:
    logging.getLogger("tf2onnx").setLevel(logging.ERROR)
    network = scorer.network
    prepare_export(network, for_onnx=True)
    signature = [tf.TensorSpec([None, None], tf.int32, name="ids")]
    function = tf.function(lambda ids: network(ids, training=False), autograph=False)
    model, _ = tf2onnx.convert.from_function(function, signature, opset=OPSET)
    return model.SerializeToString()
