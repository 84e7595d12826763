"""Networks over word ids as ONNX."""

import logging
from pathlib import Path

import keras
import onnx
import tensorflow as tf
import tf2onnx
from onnx import helper
from onnx.external_data_helper import set_external_data

from icodle.export import quantized_onnx
from icodle.models.words import quantized
from icodle.models.words.layers import prepare_export
from icodle.models.words.second_stage import SecondStage

OPSET = 17
INPUTS = ["ids", "shapes"]


def to_onnx(network: keras.Model) -> bytes:
    prepare_export(network, for_onnx=True)
    names = INPUTS[: len(network.inputs)]
    is_quantized = any(layer.name == quantized.NAME for layer in network.layers)
    model = _quantized(network, names) if is_quantized else _converted(network, names)
    onnx.checker.check_model(model)  # tf2onnx only logs an op that it could not convert.
    return model.SerializeToString()


def second_stage_to_onnx(stage: SecondStage, weights: Path) -> bytes:
    """It reads its matrices from where they lie in `weights`, a file beside it."""
    add, content = quantized_onnx.Nodes(), weights.read_bytes()
    output = stage.apply(INPUTS[0], add)
    graph = helper.make_graph(
        [node for node in add.nodes if node.op_type != "Constant"],
        "second stage",
        [helper.make_tensor_value_info(INPUTS[0], onnx.TensorProto.INT32, [None, None])],
        [helper.make_tensor_value_info(output, onnx.TensorProto.FLOAT, [None, None])],
    )
    for node in add.nodes:
        if node.op_type == "Constant":
            tensor = graph.initializer.add()
            tensor.CopyFrom(node.attribute[0].t)
            tensor.name, data = node.output[0], tensor.raw_data
            if tensor.data_type == onnx.TensorProto.INT8:
                set_external_data(tensor, weights.name, content.index(data), len(data))
                tensor.ClearField("raw_data")
    opsets = [helper.make_opsetid("", OPSET)]
    return helper.make_model_gen_version(graph, opset_imports=opsets).SerializeToString()


def _quantized(network: keras.Model, names: list[str]) -> onnx.ModelProto:
    """The quantized convolutions, and then the rest of the network as tf2onnx gives it."""
    cnn = network.get_layer(quantized.NAME)
    rest = keras.Model([network.inputs[0], cnn.output], network.output)
    model = _converted(rest, [names[0], "features"])
    del model.graph.input[1]
    model.graph.input.extend(
        helper.make_tensor_value_info(name, onnx.TensorProto.INT32, [None, None])
        for name in names[1:]
    )
    nodes = [*quantized_onnx.nodes(cnn, names, "features"), *model.graph.node]
    del model.graph.node[:]
    model.graph.node.extend(nodes)
    return model


def _converted(network: keras.Model, names: list[str]) -> onnx.ModelProto:
    logging.getLogger("tf2onnx").setLevel(logging.ERROR)
    signature = [
        tf.TensorSpec(each.shape, each.dtype, name)
        for each, name in zip(network.inputs, names, strict=True)
    ]

    @tf.function(autograph=False)
    def function(*inputs: tf.Tensor) -> tf.Tensor:
        return network(keras.tree.pack_sequence_as(network.input, inputs), training=False)

    return tf2onnx.convert.from_function(function, signature, opset=OPSET)[0]
