"""Cursor connections. A list field takes `first: int = 25, after: str | None = None`."""

from collections.abc import Callable
from typing import Generic, TypeVar

import strawberry

from relevo.paging import Page

T = TypeVar("T")
Node = TypeVar("Node")


@strawberry.type
class PageInfo:
    has_next_page: bool
    end_cursor: str | None


@strawberry.type
class Edge(Generic[Node]):
    cursor: str
    node: Node


@strawberry.type
class Connection(Generic[Node]):
    edges: list[Edge[Node]]
    nodes: list[Node]
    page_info: PageInfo


def connection(page: Page[T], node: Callable[[T], Node]) -> Connection[Node]:
    nodes = list(map(node, page.items))
    return Connection(
        edges=[Edge(cursor=cursor, node=item) for cursor, item in zip(page.cursors, nodes, strict=True)],
        nodes=nodes,
        page_info=PageInfo(has_next_page=page.has_more, end_cursor=page.cursors[-1] if nodes else None),
    )
