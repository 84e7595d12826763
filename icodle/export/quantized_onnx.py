"""The ONNX twin of `QuantizedCnn.call`, in bytes. tf2onnx could only give it in floats."""

from functools import partial
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from icodle.models.words.quantized import NAME, UINT8_MAX, ZERO_POINT, Filters, QuantizedCnn

_NO_SCALE, _NO_OFFSET, _ZERO_POINT = np.float32(1), np.uint8(0), np.uint8(ZERO_POINT)
_TIES_UP = np.float32(1 + 2**-22)
"""Just enough to round halves up, as `Filters.layer` does."""
_POOL = 8


class Nodes:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []

    def __call__(self, kind: str, *inputs: str | np.ndarray | np.generic, **attributes: Any) -> str:
        """Add a node whose inputs are names or constants, and give the name of its output."""
        names = [
            each
            if isinstance(each, str)
            else self("Constant", value=numpy_helper.from_array(np.asarray(each)))
            for each in inputs
        ]
        name = f"{NAME}/{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [name], **attributes))
        return name


def nodes(cnn: QuantizedCnn, ids: list[str], features: str) -> list[onnx.NodeProto]:
    """From the tensors named in `ids` to the one named `features`."""
    add = Nodes()

    def turned(tensor: str) -> str:
        """ONNX puts channels before tokens. The runtime does not, and drops these again."""
        return add("Transpose", tensor, perm=[0, 2, 1])

    def side_by_side(*tensors: str) -> str:
        return add("Concat", *tensors, axis=-1) if tensors[1:] else tensors[0]

    def convolved(vectors: str, filters: Filters) -> str:
        """Rounded to a byte, which is the ReLU too, and zero on the padding."""
        reach = (len(filters.kernel) - 1) * filters.dilation
        output = add(
            "QLinearConv",
            *(turned(vectors), _NO_SCALE, _ZERO_POINT),
            *(
                filters.kernel.T.astype(np.int8),
                filters.unit.astype(np.float32) * _TIES_UP,
                np.int8(0),
            ),
            *(_NO_SCALE, _NO_OFFSET, filters.bias.astype(np.int32)),
            dilations=[filters.dilation],
            pads=[reach // 2, reach - reach // 2],
        )
        return add("Min", turned(output), mask)

    def pooled(maps: str) -> str:
        # Over bytes, the runtime's MaxPool is many times as fast as its ReduceMax.
        fewer = add(
            "MaxPool", turned(maps), kernel_shape=[_POOL], strides=[_POOL], pads=[0, _POOL - 1]
        )
        return add(
            "ReduceMax", add("DequantizeLinear", turned(fewer), _NO_SCALE), axes=[1], keepdims=0
        )

    present = ids[0]
    if not cnn.per_token:
        # As in `Mask`, the first position always counts.
        rest = add("Slice", present, *np.array([[1], [np.iinfo(np.int64).max], [1]]))
        present = add("Pad", rest, np.array([0, 1, 0, 0]), np.int32(1))
    mask = add(
        "Cast",
        add("Mul", add("Min", present, np.int32(1)), np.int32(UINT8_MAX)),
        to=onnx.TensorProto.UINT8,
    )
    mask = add("Unsqueeze", mask, np.array([2]))

    tables = [(table + ZERO_POINT).astype(np.uint8) for table in cnn.tables]
    vectors = side_by_side(*map(partial(add, "Gather"), tables, ids))
    for filters in cnn.context:
        old = add("DequantizeLinear", vectors, _NO_SCALE, _ZERO_POINT)
        new = add("DequantizeLinear", convolved(vectors, filters), _NO_SCALE, _NO_OFFSET)
        vectors = add("QuantizeLinear", add("Add", old, new), _NO_SCALE, _ZERO_POINT)
    maps = [convolved(vectors, filters) for filters in cnn.last]
    each = [add("DequantizeLinear", m, _NO_SCALE) if cnn.per_token else pooled(m) for m in maps]
    add("Mul", side_by_side(*each), cnn.scales.astype(np.float32))
    add.nodes[-1].output[0] = features
    return add.nodes
