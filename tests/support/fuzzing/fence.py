"""Keeps generated values away from every address and path but the run's own.

The arguments that name one are pinned, the caller is not the operator, and in case a value slips through in some
other argument, the outbound check itself refuses whatever is not listed, without looking its name up.
"""

from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

from infra import outbound
from infra.errors import Forbidden

LOOPBACK = "127.0.0.1"


def pinned(model, folder):
    """By argument name."""
    return dict.fromkeys(("url", "endpoint", "issuer"), model.url) | {
        "host": LOOPBACK,
        "port": model.port,
        "location": str(folder),
        "allowedHosts": [LOOPBACK],
        "allowedFolders": [str(folder)],
    }


@contextmanager
def fenced(ports, folder):
    real_address, real_path = outbound.check_address, outbound.check_path

    async def check_address(settings, leave, host, port, **options):
        if host != LOOPBACK or port not in ports:
            raise Forbidden("That address is outside the run.")
        return await real_address(settings, leave, host, port, **options)

    def check_path(settings, leave, path):
        if ".." in Path(path).parts or not Path(path).is_relative_to(folder):
            raise Forbidden("That path is outside the run.")
        return real_path(settings, leave, path)

    with ExitStack() as patches:
        for module in list(_product_modules()):
            for real, stand_in in ((real_address, check_address), (real_path, check_path)):
                if vars(module).get(real.__name__) is real:
                    patches.enter_context(patch.object(module, real.__name__, stand_in))
        yield


def _product_modules():
    """All are imported first, so that none keeps a stand-in by importing it in the middle of the run."""
    root = Path(outbound.__file__).parents[1]
    for layer in ("infra", "relevo", "activities", "schema", "api"):
        for file in (root / layer).rglob("*.py"):
            if any(name in file.read_text() for name in ("check_address", "check_path")):
                yield import_module(".".join(file.relative_to(root).with_suffix("").parts))
