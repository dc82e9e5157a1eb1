"""Tells apart the kinds of graph that training takes."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from . import _corpus, _frames
from ._corpus import Kind, Source

Options = Mapping[str, object]


def of_edges(nodes: list[Any], ends: Any, weights: Any) -> Source:
    return Source(Kind.EDGES, is_graph=True, keys=nodes, edges=(ends, weights))


def of_rows(rows: Iterable[Any], nodes: Iterable[Any], weighted: bool) -> Source:
    """Each row has two keys, and perhaps a weight."""
    numbers = {node: number for number, node in enumerate(nodes)}
    ends: list[int] = []
    weights: list[float] = []
    for index, row in enumerate(rows):
        if isinstance(row, str) or len(row) not in (2, 3):
            raise ValueError(f"the edge at index {index} must be two keys and any weight")
        ends += (numbers.setdefault(key, len(numbers)) for key in row[:2])
        weights += row[2:] if weighted else ()
    if weights and 2 * len(weights) != len(ends):
        raise ValueError("only some of the edges have a weight")
    return of_edges(list(numbers), ends, np.array(weights, np.float32))


def of_array(array: Any, weighted: bool) -> Source:
    if array.ndim != 2 or array.shape[1] not in (2, 3):
        raise ValueError(
            f"an array of edges has two or three columns, and this has the shape {array.shape}; "
            "give an adjacency matrix as a SciPy sparse one"
        )
    keys = array[:, :2]
    if array.dtype.kind not in "iuf":
        return of_rows(array.tolist(), (), weighted)
    if array.dtype.kind == "f":  # The weights make the whole array float.
        if not (np.isfinite(keys) & (keys == np.round(keys))).all():
            raise ValueError("the first two columns of an array of edges must be whole numbers")
        keys = keys.astype(np.int64)
    nodes, ends = np.unique(keys, return_inverse=True)
    return of_edges(nodes.tolist(), ends, array[:, 2:] if weighted else ())


def of_sparse(matrix: Any) -> Source:
    if matrix.shape[0] != matrix.shape[-1]:
        raise ValueError(f"an adjacency matrix is square, and this has the shape {matrix.shape}")
    cells = matrix.tocoo()
    kept = cells.data != 0
    ends = np.column_stack((cells.row, cells.col))[kept]
    return of_edges(list(range(matrix.shape[0])), ends, cells.data[kept])


def of_networkx(graph: Any, attribute: object) -> Source:
    weighted = attribute != "none" and any(w is not None for *_, w in graph.edges(data=attribute))
    if not weighted and attribute not in ("none", "weight"):
        raise ValueError(f"no edge has the attribute {attribute!r}")
    return of_rows(graph.edges(data=attribute, default=1), graph.nodes, weighted)


def classify(graph: Any, options: Options) -> tuple[Source, Options]:
    """The graph, and the options with any that its kind implies."""
    is_table = _frames.opener(graph) is not None
    first = graph[0] if isinstance(graph, list | tuple) and graph else graph
    if is_table or _corpus.is_path(first):
        return _corpus.classify(graph)._replace(is_graph=True), options
    for name in ("source", "target", "header"):
        if options.get(name) is not None:
            raise ValueError(f"{name} is for a graph in a file or a data frame")
    weight, directed = options.get("weight"), options.get("directed")
    if _frames.is_of("networkx", graph):
        if directed and not graph.is_directed():
            raise ValueError("the graph's edges have no direction")
        directed = graph.is_directed() if directed is None else directed
        return of_networkx(graph, weight or "weight"), {**options, "directed": directed}
    if weight not in (None, "none"):
        raise ValueError('these edges have no named columns, so weight can only be "none"')
    if hasattr(graph, "tocoo"):
        return of_sparse(graph), options
    if isinstance(graph, np.ndarray):
        return of_array(graph, weight is None), options
    if not isinstance(graph, Iterable) or isinstance(graph, Mapping):
        raise TypeError(
            "graph must be a path, a data frame, an array or list of edges, a SciPy sparse matrix "
            f"or a NetworkX graph, not {type(graph).__name__}"
        )
    return of_rows(graph, (), weight is None), options
