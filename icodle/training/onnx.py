"""A word network as ONNX."""

import logging

import keras
import onnx
import tensorflow as tf
import tf2onnx

from icodle.networks import quantized
from icodle.networks.layers import prepare_export
from icodle.networks.scorers import WordScorer
from icodle.training import quantized_onnx

OPSET = 17


def to_onnx(scorer: WordScorer) -> bytes:
    network = scorer.network
    prepare_export(network, for_onnx=True)
    model = _in_bytes(network) if scorer.head.steps else _converted(network, "ids")
    onnx.checker.check_model(model)  # tf2onnx only logs an op that it could not convert.
    return model.SerializeToString()


def _in_bytes(network: keras.Model) -> onnx.ModelProto:
    """The quantized convolutions, and then the rest of the network as tf2onnx gives it."""
    cnn = network.get_layer(quantized.NAME)
    model = _converted(keras.Model([network.input, cnn.output], network.output), "ids", "features")
    nodes = [*quantized_onnx.nodes(cnn, "ids", "features"), *model.graph.node]
    del model.graph.input[1], model.graph.node[:]
    model.graph.node.extend(nodes)
    return model


def _converted(network: keras.Model, *names: str) -> onnx.ModelProto:
    logging.getLogger("tf2onnx").setLevel(logging.ERROR)
    signature = [
        tf.TensorSpec(each.shape, each.dtype, name)
        for each, name in zip(network.inputs, names, strict=True)
    ]

    @tf.function(autograph=False)
    def function(*inputs: tf.Tensor) -> tf.Tensor:
        return network(keras.tree.pack_sequence_as(network.input, inputs), training=False)

    return tf2onnx.convert.from_function(function, signature, opset=OPSET)[0]
