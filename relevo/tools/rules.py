"""What the gate does to a JSON value: clean it, and cut it to a size without touching its totals."""

from collections.abc import Collection, Iterator
from typing import Any

import orjson

from infra.text import visible

CUT = "cut"
# Shorter texts may be ids, dates or exact decimals, which are wrong when cut.
_SHORTEST_CUT_TEXT = 200

_Path = tuple[str | int, ...]


def cleaned(value: Any, without: Collection[str] = ()) -> Any:
    """A copy with no invisible characters, and without the named fields at any depth."""
    if isinstance(value, str):
        return visible(value)
    if isinstance(value, list):
        return [cleaned(item, without) for item in value]
    if isinstance(value, dict):
        return {visible(key): cleaned(item, without) for key, item in value.items() if key not in without}
    return value


def is_clean(value: Any) -> bool:
    """Whether `cleaned` would leave it as it is, at a fraction of the cost. It may say no when in doubt."""
    written = orjson.dumps(value).decode()
    # JSON writes control characters as escapes.
    return "\\u" not in written and "\\b" not in written and len(visible(written)) == len(written)


def size(value: Any) -> int:
    return len(orjson.dumps(value))


def fitted(result: dict[str, Any], limit: int) -> dict[str, Any] | None:
    """`result` within `limit` bytes of JSON, or None if it can't be.

    Its largest lists and texts lose their ends, and the field `cut` says which and by how much.
    Numbers and short texts are never touched.
    """
    if size(result) <= limit:
        return result
    fit: dict[str, Any] = orjson.loads(orjson.dumps(result))
    # A result that was cut before keeps its true totals.
    cuts: dict[str, dict[str, int]] = fit.pop(CUT, {})
    while (excess := size({**fit, CUT: cuts}) - limit) > 0:
        largest = max(_cuttable(fit, ()), key=lambda found: size(found[1][found[0][-1]]), default=None)
        if largest is None:
            return None
        path, parent = largest
        whole = parent[path[-1]]
        # At most half goes at a time, so that several large parts share the loss.
        shown = min(len(whole) - 1, int(len(whole) * max(0.5, 1 - excess / size(whole))))
        if isinstance(whole, str):
            shown = max(shown, _SHORTEST_CUT_TEXT)
        parent[path[-1]] = whole[:shown]
        cuts.setdefault(".".join(map(str, path)), {"of": len(whole)})["shown"] = shown
    return {**fit, CUT: cuts}


def _cuttable(parent: Any, path: _Path) -> Iterator[tuple[_Path, Any]]:
    """A list loses whole items while it has several; only then is its last item looked into."""
    for key, value in parent.items() if isinstance(parent, dict) else enumerate(parent):
        if isinstance(value, str | list) and len(value) > (_SHORTEST_CUT_TEXT if isinstance(value, str) else 1):
            yield (*path, key), parent
        elif isinstance(value, dict | list):
            yield from _cuttable(value, (*path, key))
