"""./run bench NAME [--json] [--OPTION VALUE ...] runs `measure` in bench/NAME.py with those options."""

import argparse
import importlib
import inspect
import json
from pathlib import Path

import uvloop
import yaml
from pydantic import TypeAdapter

from bench.harness import Bench


def main() -> None:
    names = sorted(
        path.stem for path in Path(__file__).parent.glob("[a-z]*.py") if "async def measure(" in path.read_text()
    )
    parser = argparse.ArgumentParser("./run bench", add_help=False)
    parser.add_argument("name", choices=names)
    parser.add_argument("--json", action="store_true")
    module = importlib.import_module(f"bench.{parser.parse_known_args()[0].name}")
    parser = argparse.ArgumentParser(parser.prog, description=module.__doc__, parents=[parser])
    for name, option in list(inspect.signature(module.measure, eval_str=True).parameters.items())[1:]:
        parser.add_argument(
            f"--{name.replace('_', '-')}",
            type=TypeAdapter(option.annotation).validate_python,
            required=option.default is option.empty,
            default=option.default,
        )
    options = vars(parser.parse_args())
    as_json = options.pop("json")
    del options["name"]
    with Bench() as bench:
        figures = json.dumps(uvloop.run(module.measure(bench, **options)), default=str, ensure_ascii=False)
    print(figures if as_json else yaml.safe_dump(json.loads(figures), sort_keys=False, allow_unicode=True).rstrip())


if __name__ == "__main__":
    main()
