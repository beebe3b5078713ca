"""Rewrite an encoder's ONNX graph to run in int8, with scales that are fixed once and for all.

ONNX Runtime's dynamic quantisation takes each scale from the batch, so a post's score would
move with its batch-mates. Its static quantisation has one scale a tensor, which a few outlying
channels ruin. So, as in SmoothQuant, each channel's range is first moved into the weights.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from onnx import ModelProto, NodeProto, helper, numpy_helper

from mlcore.assessment import Floats
from mlcore.encoder.windows import Batch

# How much of a channel's range goes into the weights. Of 0.5 to 0.85, this end erred least.
SMOOTHING = 0.8

Range = tuple[Floats, Floats]


def channel_ranges(path: Path, batches: Iterable[Batch]) -> dict[str, Range]:
    """The least and the greatest value of each channel that enters a linear layer."""
    probe = onnx.load(path, load_external_data=False)
    names = sorted({node.input[0] for node in _linear_layers(probe).values()})
    probe.graph.output.extend(
        helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in names
    )
    onnx.save(probe, path.with_name("probe.onnx"))
    session = onnxruntime.InferenceSession(path.with_name("probe.onnx"))
    path.with_name("probe.onnx").unlink()
    ranges: dict[str, Range] = {}
    for batch in batches:
        for name, values in zip(names, session.run(names, vars(batch)), strict=True):
            tokens = values[batch.mask > 0]
            low, high = ranges.get(name, (0, 0))
            ranges[name] = np.minimum(low, tokens.min(0)), np.maximum(high, tokens.max(0))
    return ranges


def quantise(model: ModelProto, ranges: dict[str, Range]) -> None:
    graph, linear = model.graph, _linear_layers(model)
    stored = {tensor.name: tensor for tensor in graph.initializer}
    nodes: list[NodeProto] = []
    for node in graph.node:
        if node.name in linear:
            weights = numpy_helper.to_array(stored[node.input[1]])
            nodes += _in_int8(model, node, weights, ranges[node.input[0]])
        elif node.op_type == "SkipLayerNormalization":
            nodes += _unfused(node)
        else:
            nodes.append(node)
    graph.ClearField("node")
    graph.node.extend(nodes)
    for name in stored.keys() - {name for node in nodes for name in node.input}:
        graph.initializer.remove(stored[name])


def _linear_layers(model: ModelProto) -> dict[str, NodeProto]:
    """The body's, by name. The heads are tiny, and stay exact."""
    stored = {tensor.name for tensor in model.graph.initializer}
    return {
        node.name: node
        for node in model.graph.node
        if (node.op_type == "Attention" or (node.op_type == "MatMul" and "/body/" in node.name))
        and node.input[1] in stored
    }


def _in_int8(model: ModelProto, node: NodeProto, weights: Floats, seen: Range) -> list[NodeProto]:
    def constant(name: str, value: Any, dtype: type) -> str:
        tensor = numpy_helper.from_array(np.asarray(value, dtype), f"{node.name}/{name}")
        model.graph.initializer.append(tensor)
        return tensor.name

    low, high = seen
    reach = np.maximum(np.maximum(-low, high), 1e-3)
    divisor = reach**SMOOTHING / np.abs(weights).max(1).clip(1e-6) ** (1 - SMOOTHING)
    least, most = (low / divisor).min(), (high / divisor).max()
    step = (most - least) / 255
    weights = weights * divisor[:, None]
    weight_step = np.abs(weights).max(0).clip(1e-9) / 127

    smooth, small = f"{node.name}/smooth", f"{node.name}/small"
    scale, zero = (
        constant("step", step, np.float32),
        constant("zero", round(-least / step), np.uint8),
    )
    matrix = constant("weights", np.round(weights / weight_step), np.int8)
    matrix_scale = constant("weight_step", weight_step, np.float32)
    matrix_zero = constant("weight_zero", np.zeros_like(weight_step), np.int8)
    if node.op_type == "Attention":
        kind = "QAttention"
        inputs = [
            small,
            matrix,
            node.input[2],
            scale,
            matrix_scale,
            node.input[3],
            zero,
            matrix_zero,
        ]
    else:
        kind = "MatMulIntegerToFloat"
        inputs = [small, matrix, scale, matrix_scale, zero, matrix_zero]
    product = helper.make_node(kind, inputs, node.output, node.name, domain="com.microsoft")
    product.attribute.extend(node.attribute)
    return [
        helper.make_node("Mul", [node.input[0], constant("by", 1 / divisor, np.float32)], [smooth]),
        helper.make_node("QuantizeLinear", [smooth, scale, zero], [small]),
        product,
    ]


def _unfused(node: NodeProto) -> list[NodeProto]:
    """The fused CPU kernel is not vectorised, and took nearly a third of the whole pass."""
    total, skip, gain, shift, *bias = node.input
    nodes = []
    for index, term in enumerate([skip, *bias]):
        nodes.append(helper.make_node("Add", [total, term], [f"{node.name}/sum{index}"]))
        total = nodes[-1].output[0]
    norm = helper.make_node("LayerNormalization", [total, gain, shift], node.output[:1])
    norm.attribute.extend(a for a in node.attribute if a.name == "epsilon")
    return [*nodes, norm]
