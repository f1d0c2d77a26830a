"""Proves that a pasted query is one SELECT that calls nothing known to have an effect.

It is the first fence, and gives the clear message. The read-only login and transaction stand behind it.
"""

import logging
import re

from sqlglot import Dialect, Token, TokenType, exp
from sqlglot.errors import ParseError, SqlglotError

from infra.errors import Invalid, TooLarge
from infra.sql.types import EngineKind

MAX_LENGTH = 20_000

# sqlglot logs the text of a statement that it does not know.
logging.getLogger("sqlglot").setLevel(logging.ERROR)

_DIALECTS = {"postgres": "postgres", "mysql": "mysql", "mssql": "tsql"}
_NOT_READING = (exp.DML, exp.DDL, exp.Drop, exp.Command, exp.Into, exp.Lock, exp.NextValueFor, exp.Placeholder)
# Functions that lock, wait, signal, change settings, touch files or run SQL from a string.
_FUNCTIONS = {
    "postgres": r"nextval|setval|set_config|setseed|lo_(creat|create|import|export|unlink|put|from_bytea|open|truncate)"
    r"|lowrite|dblink\w*|(query|cursor|table|schema|database)_to_xml\w*|ts_stat|ts_rewrite|txid_current"
    r"|pg_(?!typeof$|size_pretty$|column_size$|input_is_valid$|(total_relation|relation|table|database)_size$)\w+",
    "mysql": r"get_lock|release_lock|release_all_locks|sleep|benchmark|load_file|last_insert_id|nextval|setval"
    r"|sys_exec|sys_eval|(master|source)_(pos|gtid)_wait|wait_for_executed_gtid_set|service_\w+_locks",
    "mssql": r"openrowset|openquery|opendatasource|(sp|xp)_\w+|fn_(trace_gettable|get_audit_file|xe_\w+)",
}
# SQL Server needs no semicolon between statements, and the parser may take a second one's first word for an alias.
_BATCH_WORDS = re.compile(
    "ALTER|BACKUP|BEGIN|BULK|CHECKPOINT|COMMIT|CREATE|DBCC|DECLARE|DELETE|DENY|DROP|EXEC|EXECUTE|GOTO|GRANT|IF|INSERT"
    "|KILL|MERGE|PRINT|RAISERROR|RECONFIGURE|RESTORE|RETURN|REVERT|REVOKE|ROLLBACK|SAVE|SET|SETUSER|SHUTDOWN|TRUNCATE"
    "|UPDATE|UPDATETEXT|USE|WAITFOR|WHILE|WRITETEXT|UPDLOCK|XLOCK|TABLOCK|TABLOCKX|HOLDLOCK"
)
# What the engine would read differently from the parser: names in escapes, and comments that MySQL runs.
_DISGUISES = {"postgres": r'(?i)\bU&"', "mysql": r'/\*(M?!|\+)|\\"', "mssql": r"(?!)"}
_QUOTED = (TokenType.STRING, TokenType.NATIONAL_STRING, TokenType.HEREDOC_STRING, TokenType.BYTE_STRING)


def check(sql: str, engine_kind: EngineKind) -> str:
    """Returns the query without the comments and semicolon round it, fit to be a subquery. Raises Invalid."""
    if len(sql) > MAX_LENGTH:
        raise TooLarge(
            f"The query is longer than {MAX_LENGTH:,} characters. Make it a view at the source.",
            es=f"La consulta tiene más de {MAX_LENGTH} caracteres. Conviértela en una vista en la fuente.",
        )
    sql = sql.removeprefix("\ufeff")
    if found := re.search(_DISGUISES[engine_kind], sql) or re.search("[\x00\ud800-\udfff]", sql):
        raise _holds(ascii(found[0])[1:-1])
    dialect = Dialect.get_or_raise(_DIALECTS[engine_kind])
    try:
        tokens = _one_statement(dialect.tokenize(sql))
        _check_words(tokens, engine_kind)
        tree = dialect.parser().parse(tokens, sql)[0]
    except (SqlglotError, RecursionError) as error:
        raise _unreadable(error) from None
    if not isinstance(tree, exp.Query):
        raise _holds(tokens[0].text.upper())
    for node in tree.walk():
        if isinstance(node, _NOT_READING):
            raise _holds({"lock": "FOR UPDATE / FOR SHARE", "placeholder": "? / :name"}.get(node.key, node.key.upper()))
        if isinstance(node, exp.Parameter):
            raise _holds(node.sql(dialect))
    return sql[tokens[0].start : tokens[-1].end + 1]


def _one_statement(tokens: list[Token]) -> list[Token]:
    places = [place for place, token in enumerate(tokens) if token.token_type is not TokenType.SEMICOLON]
    if not places:
        raise Invalid("The query is empty. Paste one SELECT.", es="La consulta está vacía. Pega un SELECT.")
    if len(places) != places[-1] - places[0] + 1:
        raise Invalid(
            "The query holds several statements. Paste one SELECT.",
            es="La consulta contiene varias sentencias. Pega un solo SELECT.",
        )
    return tokens[places[0] : places[-1] + 1]


def _check_words(tokens: list[Token], engine_kind: EngineKind) -> None:
    for before, token, after in zip([None, *tokens], tokens, [*tokens[1:], None], strict=False):
        if token.token_type in _QUOTED:
            continue
        # Postgres also calls a function as if it were a field: (42).pg_advisory_lock.
        as_field = before and before.token_type is TokenType.DOT and token.text.lower().startswith("pg_advisory")
        called = as_field or (after and after.token_type is TokenType.L_PAREN)
        if called and re.fullmatch(_FUNCTIONS[engine_kind], token.text.lower()):
            raise _holds(f"{token.text}()")
        bare = token.token_type is not TokenType.IDENTIFIER
        if engine_kind == "mssql" and bare and _BATCH_WORDS.fullmatch(token.text.upper()):
            raise _holds(token.text.upper())


def _holds(what: str) -> Invalid:
    return Invalid(
        f"The query must be one SELECT that only reads, and it holds {what[:80]}. Take that out.",
        es=f"La consulta debe ser un solo SELECT que solo lea, y contiene {what[:80]}. Quítalo.",
    )


def _unreadable(error: Exception) -> Invalid:
    line = error.errors[0].get("line") if isinstance(error, ParseError) and error.errors else None
    return Invalid(
        f"The query could not be read as one SELECT{f' (line {line})' if line else ''}. "
        "Check it, or make it a view at the source.",
        es=f"No se pudo leer la consulta como un solo SELECT{f' (línea {line})' if line else ''}. "
        "Revísala o conviértela en una vista en la fuente.",
    )
