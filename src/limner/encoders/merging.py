"""Token merging (Bolya et al., 2023) for one picture, which spares a third of the arithmetic.

Unlike the paper it merges first the tokens that draw little attention, which halves the error.
`sizes` counts the patches behind each token.
"""

from typing import Any, NamedTuple

import numpy as np
from onnx import TensorProto

from limner.arrays import Ints
from limner.encoders.graph import Graph


class Moves(NamedTuple):
    """One merge, in indices of the tokens before it. Afterwards the staying come before the odd."""

    staying: str
    odd: Ints
    leaving: str
    partners: str  # Which of the odd ones each leaving token joins, as a column.


def traits(graph: Graph, key: str, normed: str, heads: int) -> str:
    """What tokens are compared by. A dot product is the sum of two cosines."""
    mean_key = graph.node("ReduceMean", _by_head(graph, key, heads), [1], keepdims=0)
    parts = (mean_key, graph.node("Squeeze", normed, [0]))
    return str(graph.node("Concat", *(_unit(graph, part) for part in parts), axis=1))


def attention_drawn(graph: Graph, query: str, key: str, sizes: Any, heads: int) -> str:
    """Each token's share of the average query's attention, as a column."""
    node = graph.node
    products = _by_head(graph, node("Mul", key, node("ReduceMean", query, [1])), heads)
    logits = node("Mul", node("ReduceSum", products, [2], keepdims=0), 1 / 8)
    logits = node("Add", logits, node("Log", node("Squeeze", sizes, [0])))
    return str(node("ReduceMean", node("Softmax", logits, axis=0), [1]))


def merge(
    graph: Graph, x: str, sizes: Any, traits: str, drawn: str, tokens: int, merged: int
) -> tuple[str, str, Moves]:
    """Average `merged` of the even tokens into their nearest odd ones: tokens, sizes and moves."""
    node = graph.node
    even, odd = np.arange(0, tokens, 2), np.arange(1, tokens, 2)
    likeness = node("Gemm", node("Gather", traits, even), node("Gather", traits, odd), transB=1)
    closeness, partner = node("TopK", likeness, [1], outputs=2)
    ease = node("Mul", node("Sub", closeness, 2.0), node("Gather", drawn, even))
    _, order = node("TopK", node("Squeeze", ease, [1]), [len(even)], outputs=2)
    leaving, staying = node("Split", order, [merged, len(even) - merged], outputs=2)
    partners = node("Gather", partner, leaving)
    joins = node("Equal", partners, np.arange(len(odd)))
    joins = node("Transpose", node("Cast", joins, to=TensorProto.FLOAT))
    leaving, staying = node("Gather", even, leaving), node("Gather", even, staying)

    def summed(values: Any) -> Any:
        arrivals = node("MatMul", joins, node("Gather", values, leaving, axis=1))
        joined = node("Add", node("Gather", values, odd, axis=1), arrivals)
        return node("Concat", node("Gather", values, staying, axis=1), joined, axis=1)

    # An average of vectors is shorter than they are, so it is given their average length.
    new_sizes, weighted = summed(sizes), node("Mul", x, sizes)
    lengths = node("Div", summed(_length(graph, weighted)), new_sizes)
    totals = summed(weighted)
    averages = node("Mul", totals, node("Div", lengths, _length(graph, totals)))
    return averages, new_sizes, Moves(staying, odd, leaving, partners)


def destinations(graph: Graph, moves: Moves, remaining: int) -> str:
    """For each token before a merge, its index among the `remaining` after it."""
    node = graph.node
    joined = node("Add", node("Squeeze", moves.partners, [1]), remaining - len(moves.odd))
    before = node("Concat", moves.staying, moves.odd, moves.leaving, axis=0)
    after = node("Concat", np.arange(remaining), joined, axis=0)
    return str(node("ScatterElements", after, before, after))


def attention_bias(graph: Graph, sizes: str, tokens: int) -> str:
    """A merged token draws the attention of all the patches behind it."""
    row = graph.node("Reshape", graph.node("Log", sizes), [1, 1, 1, tokens])
    return str(graph.node("Expand", row, [1, 1, tokens, tokens]))


def _by_head(graph: Graph, x: str, heads: int) -> str:
    return str(graph.node("Reshape", graph.node("Squeeze", x, [0]), [0, heads, -1]))


def _length(graph: Graph, x: str) -> str:
    return str(graph.node("Sqrt", graph.node("ReduceSumSquare", x, [-1])))


def _unit(graph: Graph, x: str) -> str:
    return str(graph.node("Mul", x, graph.node("Reciprocal", _length(graph, x))))
