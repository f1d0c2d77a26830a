"""What commands print. Standard output holds the result alone; progress goes to standard error."""

import sys
from typing import Annotated, Any

import orjson
import typer

from infra.text import visible

JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]
AsOption = Annotated[
    str | None, typer.Option("--as", metavar="EMAIL", help="Act as this person, not the first administrator.")
]


def show(value: Any, as_json: bool, text: str) -> None:
    # A document's text must not be able to send escape codes to the terminal.
    sys.stdout.write(f"{orjson.dumps(value, default=str).decode() if as_json else visible(text)}\n")
    sys.stdout.flush()
