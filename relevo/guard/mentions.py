"""One place where the evidence has a value."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from relevo.guard.figures import Figure
from relevo.guard.moments import Day


@dataclass(frozen=True)
class Origin:
    kind: Literal["source", "tool", "calculation", "question", "conversation", "context"]
    # A source's title, a tool's name, or a calculation written out.
    detail: str = ""
    source_id: str | None = None

    @property
    def is_looked_up(self) -> bool:
        return self.kind in ("source", "tool")


class Cell(NamedTuple):
    table: int
    # A count of rows has no column and, if it counts them all, no row.
    row: int | None = None
    column: str | None = None


class Mention(NamedTuple):
    origin: Origin
    # A passage's text or its heading, the first or last day of a period around today, or any other value.
    part: Literal["passage", "heading", "bound", "value"] = "value"
    cell: Cell | None = None
    # If it was read from a text: that text in lower case, and the figure in it.
    text: str = ""
    figure: Figure | None = None
    day: Day | None = None


class Claim(NamedTuple):
    """A figure of the reply, and the places that may still bear it out."""

    figure: Figure
    found: list[Mention]
