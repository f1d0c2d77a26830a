"""Puts the built panel into the wheel."""

import runpy
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

panel = runpy.run_path(str(Path(__file__).with_name("build.py")))


class PanelHook(BuildHookInterface):
    def dependencies(self) -> list[str]:
        return [] if panel["has_node"]() else ["py-rattler>=0.30", "pydantic-settings>=2.16"]

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # In a checkout, ./run builds the panel when a command needs it.
        if version != "editable":
            self._folder = tempfile.TemporaryDirectory()
            panel["build_into"](Path(self._folder.name))
            build_data["force_include"][self._folder.name] = "api/http/static"
