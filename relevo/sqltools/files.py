"""Definitions as YAML or JSON text."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import yaml

from infra.errors import Invalid, TooLarge

MAX_FILE_SIZE = 1_000_000
MAX_DEPTH = 10
MAX_VALUES = 100_000
_BLANK = ("", "~", "null", "Null", "NULL")


def read_file(text: str | bytes, smallest: str = "name, description, source, table") -> list[Any]:
    """The definitions in a file: one, a list of them, or several documents. None is validated yet.

    Every value stays the text that was typed, so `NO`, `007` and `1.10` mean what their column makes of them.
    """
    if len(text) > MAX_FILE_SIZE:
        raise _too_large()
    try:
        text = text.decode(json.detect_encoding(text)) if isinstance(text, bytes) else text.removeprefix("\ufeff")
    except UnicodeError:
        raise _not_text() from None
    # Text copied from a web page is indented with no-break spaces.
    text = re.sub(r"(?m)^[ \xa0-]+|:\xa0+", lambda spaces: spaces[0].replace("\xa0", " "), text)
    try:
        documents = [_from_json(text)]
    except (ValueError, RecursionError):
        documents = _from_yaml(text)
    found = [item for document in documents for item in (document if isinstance(document, list) else [document])]
    if not (found := [item for item in found if item is not None]):
        raise Invalid(
            f"The file holds no definition. The smallest has: {smallest}.",
            es=f"El archivo no tiene ninguna definición. La más pequeña tiene: {smallest}.",
        )
    return found


def write_file(definitions: Iterable[dict[str, Any]]) -> str:
    return yaml.dump_all(definitions, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=120)


class _Dumper(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", data, style="|" if "\n" in data else None)


_Dumper.add_representer(str, _Dumper.represent_str)


def _from_json(text: str) -> Any:
    """JSON is nearly YAML, but for the tabs that may indent it and the way it escapes emoji."""
    return json.loads(text, parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=_mapping)


def _from_yaml(text: str) -> list[Any]:
    try:
        budget = iter(range(MAX_VALUES))
        return [_value(node, 0, budget) for node in yaml.compose_all(text, yaml.BaseLoader)]
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise Invalid(
            f"Line {line} is not valid YAML: {error.problem}. Indent with spaces, and put quotes round a text "
            "that has a colon or starts with a symbol.",
            es=f"La línea {line} no es YAML válido: {error.problem}. Sangra con espacios y pon entre comillas "
            "los textos que llevan dos puntos o empiezan por un símbolo.",
        ) from None
    except yaml.YAMLError:
        raise _not_text() from None
    except RecursionError:
        raise _too_large() from None


def _value(node: yaml.Node, depth: int, budget: Iterator[int]) -> Any:
    # Aliases can make a short file stand for a huge one.
    if depth > MAX_DEPTH or next(budget, None) is None:
        raise _too_large()
    if isinstance(node, yaml.SequenceNode):
        return [_value(item, depth + 1, budget) for item in node.value]
    if isinstance(node, yaml.MappingNode):
        return _mapping(
            [(str(_value(key, depth + 1, budget)), _value(item, depth + 1, budget)) for key, item in node.value]
        )
    return None if isinstance(node, yaml.ScalarNode) and not node.style and node.value in _BLANK else node.value


def _mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    for key, value in pairs:
        if key in mapping:
            raise Invalid(
                f"{key} is given twice. Keep one; a line of --- starts the next definition.",
                es=f"{key} aparece dos veces. Deja solo uno; una línea con --- empieza la siguiente definición.",
            )
        mapping[key] = value
    return mapping


def _not_text() -> Invalid:
    return Invalid(
        "The file has characters that are not text. Save it as UTF-8.",
        es="El archivo tiene caracteres que no son texto. Guárdalo como UTF-8.",
    )


def _too_large() -> TooLarge:
    return TooLarge(
        f"A file has at most {MAX_FILE_SIZE} bytes and {MAX_VALUES} values, {MAX_DEPTH} levels deep.",
        es=f"Un archivo tiene hasta {MAX_FILE_SIZE} bytes y {MAX_VALUES} valores, en {MAX_DEPTH} niveles.",
    )
