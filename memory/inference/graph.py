"""Writes DeBERTa's forward pass as an ONNX graph with 8-bit weights, for one input at a time.

No ONNX copy of the model with our adapters could be downloaded, so each installation builds its
own from the published weights. It runs about three times as fast as the same in 32 bits.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

from .shape import EARLY_LAYERS, EPSILON, HEADS, LAYERS, MAX_TOKENS, WIDTH, layer_name

RUNTIME = "com.microsoft"
# Seven bits, since a CPU without VNNI adds two products of eight in sixteen, which can overflow.
LARGEST_WEIGHT = 63
INPUTS = [
    helper.make_tensor_value_info("hidden", TensorProto.FLOAT, [None, WIDTH]),
    helper.make_tensor_value_info("distances", TensorProto.INT64, [HEADS, None, None]),
    helper.make_tensor_value_info("start", TensorProto.INT64, [1]),
    helper.make_tensor_value_info("end", TensorProto.INT64, [1]),
]


def lower_half(weights: Mapping[str, np.ndarray]) -> bytes:
    """From word embeddings to the hidden state after the early layers."""
    graph = Graph(weights)
    hidden = graph.normalise("hidden", "deberta.embeddings")
    for index in range(EARLY_LAYERS):
        hidden = graph.layer(hidden, layer_name(index))
    return graph.serialised(hidden)


def upper_half(weights: Mapping[str, np.ndarray]) -> bytes:
    """From there to the probability of each label."""
    graph, hidden = Graph(weights), "hidden"
    for index in range(EARLY_LAYERS, LAYERS):
        hidden = graph.layer(hidden, layer_name(index))
    first = graph.op("Gather", hidden, np.array([0]))
    pooled = graph.op("Gelu", graph.exact_linear(first, "pooler.dense"))
    return graph.serialised(graph.op("Softmax", graph.exact_linear(pooled, "classifier")))


@dataclass
class Graph:
    weights: Mapping[str, np.ndarray]
    nodes: list[NodeProto] = field(default_factory=list)
    constants: list[TensorProto] = field(default_factory=list)

    def op(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        """Add a node, and return the name of its result."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        result = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def serialised(self, result: str) -> bytes:
        output = helper.make_tensor_value_info(result, TensorProto.FLOAT, [None, None])
        graph = helper.make_graph(self.nodes, "deberta", INPUTS, [output], self.constants)
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid(RUNTIME, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=10).SerializeToString()

    def layer(self, hidden: str, name: str) -> str:
        attended = self._attend(hidden, f"{name}.attention.self")
        hidden = self._add(hidden, attended, f"{name}.attention.output")
        widened = self.op("Gelu", self._linear(hidden, f"{name}.intermediate.dense"))
        return self._add(hidden, widened, f"{name}.output")

    def normalise(self, values: str, name: str) -> str:
        scale, shift = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return self.op("LayerNormalization", values, scale, shift, epsilon=EPSILON)

    def exact_linear(self, values: str, name: str) -> str:
        weight, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return self.op("Gemm", values, weight, bias, transB=1)

    def _attend(self, hidden: str, name: str) -> str:
        """Content attends to content and to position, and position to content."""
        queries, keys, values = (
            self._heads(self._linear(hidden, f"{name}.{part}_proj"))
            for part in ("query", "key", "value")
        )
        to_content = self.op("MatMul", queries, self._flipped(keys))
        to_position = self._by_position(queries, self._positions(f"{name}.key_proj"))
        from_position = self._by_position(keys, self._positions(f"{name}.query_proj")[..., ::-1])
        scores = self.op("Sum", to_content, to_position, self._flipped(from_position))
        scaled = self.op("Mul", scores, np.array((3 * WIDTH / HEADS) ** -0.5, np.float32))
        mixed = self.op("MatMul", self.op("Softmax", scaled), values)
        return self.op("Reshape", self.op("Transpose", mixed, perm=[1, 0, 2]), np.array([0, -1]))

    def _positions(self, name: str) -> np.ndarray:
        """Each head's projection of every relative position. No input changes it."""
        table = self.weights["deberta.encoder.rel_embeddings.weight"]
        zero = len(table) // 2
        near = table[zero - MAX_TOKENS + 1 : zero + MAX_TOKENS]
        unit = (near - near.mean(-1, keepdims=True)) / np.sqrt(near.var(-1)[:, None] + EPSILON)
        scale, shift = (self.weights[f"deberta.encoder.LayerNorm.{p}"] for p in ("weight", "bias"))
        projected = (unit * scale + shift) @ self.weights[f"{name}.weight"].T
        by_head = (projected + self.weights[f"{name}.bias"]).reshape(len(near), HEADS, -1)
        return by_head.transpose(1, 2, 0)

    def _by_position(self, content: str, positions: np.ndarray) -> str:
        used = self.op("Slice", positions, "start", "end", np.array([2]))
        return self.op("GatherElements", self.op("MatMul", content, used), "distances", axis=2)

    def _heads(self, values: str) -> str:
        split = self.op("Reshape", values, np.array([0, HEADS, -1]))
        return self.op("Transpose", split, perm=[1, 0, 2])

    def _flipped(self, values: str) -> str:
        return self.op("Transpose", values, perm=[0, 2, 1])

    def _add(self, hidden: str, update: str, name: str) -> str:
        return self.normalise(self.op("Add", hidden, self._linear(update, f"{name}.dense")), name)

    def _linear(self, values: str, name: str) -> str:
        weight = self.weights[f"{name}.weight"].T
        steps = np.abs(weight).max(0) / LARGEST_WEIGHT
        rounded = np.rint(weight / steps).astype(np.int8)
        # A few tokens have huge activations, so each is scaled alone before all are rounded.
        size = self.op("ReduceL2", values, np.array([1]))
        product = self.op(
            "DynamicQuantizeMatMul", self.op("Div", values, size), rounded, steps, domain=RUNTIME
        )
        return self.op("Add", self.op("Mul", product, size), self.weights[f"{name}.bias"])

    def _constant(self, value: np.ndarray) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(value.copy(), name))
        return name
