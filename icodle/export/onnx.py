"""Networks over word ids as ONNX."""

import logging
from collections.abc import Iterator
from pathlib import Path

import keras
import onnx
import tensorflow as tf
import tf2onnx
from onnx import helper, numpy_helper

from icodle.export import quantized_onnx
from icodle.models.words import quantized
from icodle.models.words.layers import prepare_export
from icodle.models.words.second_stage import in_bytes

OPSET = 17
INPUTS = ["ids", "shapes"]


def to_onnx(network: keras.Model, weights: Path | None = None) -> bytes:
    """The network reads its large matrices from `weights`, a file beside it, where it has them."""
    prepare_export(network, for_onnx=True)
    names = INPUTS[: len(network.inputs)]
    is_quantized = any(layer.name == quantized.NAME for layer in network.layers)
    model = _quantized(network, names) if is_quantized else _converted(network, names)
    onnx.checker.check_model(model)  # tf2onnx only logs an op that it could not convert.
    if weights:
        _prepend(model, list(_read_from(model, weights)))
    return model.SerializeToString()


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
    _prepend(model, quantized_onnx.nodes(cnn, names, "features"))
    return model


def _read_from(model: onnx.ModelProto, file: Path) -> Iterator[onnx.NodeProto]:
    """Point each matrix that the file has in 8 bits to its bytes. The nodes scale those."""
    content = file.read_bytes()
    for tensor in [each for each in model.graph.initializer if len(each.dims) == 2]:
        whole, scale = in_bytes(numpy_helper.to_array(tensor))
        if not scale.ndim or (offset := content.find(whole.tobytes())) < 0:
            continue
        name = tensor.name
        tensor.CopyFrom(numpy_helper.from_array(whole, f"{name}/bytes"))
        onnx.external_data_helper.set_external_data(tensor, file.name, offset, whole.size)
        tensor.ClearField("raw_data")
        model.graph.initializer.append(numpy_helper.from_array(scale, f"{name}/scale"))
        yield helper.make_node("Cast", [tensor.name], [f"{name}/floats"], to=onnx.TensorProto.FLOAT)
        yield helper.make_node("Mul", [f"{name}/floats", f"{name}/scale"], [name])


def _prepend(model: onnx.ModelProto, nodes: list[onnx.NodeProto]) -> None:
    every = [*nodes, *model.graph.node]
    del model.graph.node[:]
    model.graph.node.extend(every)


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
