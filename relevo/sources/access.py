"""Who may manage sources, and who may read one."""

from infra.errors import NotFound

SOURCES_MANAGE = "sources.manage"


def source_permission(code: str) -> str:
    return f"sources.{code}.use"


def no_such_source(code: str) -> NotFound:
    return NotFound(
        f"There is no source {code[:60]}. Register it, or check the code.",
        es=f"No existe la fuente {code[:60]}. Regístrala o revisa el código.",
    )
