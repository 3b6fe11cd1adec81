"""Shrinks a failing kernel, by steps that keep it well defined."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from kernel import Kernel, Kind, Node

Accepts = Callable[[Node], bool]

ONE = Node("1u", kind=Kind.VALUE)


def substitutes(node: Node) -> Iterator[Node]:
    if node.kind is Kind.GUARD:
        yield from node.parts[1:]
    elif node.kind is Kind.VALUE and node.parts:
        yield ONE
        yield from node.parts


def with_part(node: Node, index: int, *parts: Node) -> Node:
    return replace(node, parts=(*node.parts[:index], *parts, *node.parts[index + 1 :]))


def shrink(node: Node, kinds: set[Kind], accepts: Accepts) -> Node:
    """Simplifies the nodes of these kinds, outermost first, wherever the result is accepted."""
    if node.kind in kinds:
        if simpler := next(filter(accepts, substitutes(node)), None):
            return shrink(simpler, kinds, accepts)
        if node.kind is Kind.SEQUENCE:
            for index in reversed(range(len(node.parts))):
                if accepts(shorter := with_part(node, index)):
                    node = shorter
    for index, part in enumerate(node.parts):

        def accepts_part(candidate: Node, parent: Node = node, index: int = index) -> bool:
            return accepts(with_part(parent, index, candidate))

        node = with_part(node, index, shrink(part, kinds, accepts_part))
    return node


def reduce(kernel: Kernel, fails: Callable[[Kernel], bool]) -> Kernel:
    def accepts(body: Node) -> bool:
        return fails(replace(kernel, body=body))

    # Statements go first, since each takes many values with it.
    body = shrink(kernel.body, {Kind.SEQUENCE, Kind.GUARD}, accepts)
    return replace(kernel, body=shrink(body, set(Kind), accepts))
