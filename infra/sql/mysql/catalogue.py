"""What a MySQL login can read in the source's database."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import text

from infra.sql.catalogue import KeyPart, ListedColumn, Listing
from infra.sql.mysql.kinds import listed_column
from infra.sql.session import Session

# Tables and columns are asked for apart: these views compare names without their case, and join slowly.
_WANTED = "table_schema = DATABASE() AND (:every OR LOWER(table_name) IN (LOWER(:one), LOWER(:other)))"
_TABLES = f"SELECT table_name, table_type, table_comment FROM information_schema.tables WHERE {_WANTED}"
_COLUMNS = f"""
SELECT table_name, column_name, CAST(column_type AS CHAR), is_nullable, CAST(column_comment AS CHAR)
FROM information_schema.columns WHERE {_WANTED} AND privileges LIKE '%select%' ORDER BY ordinal_position
"""
_UNIQUE_KEYS = f"""
SELECT table_name, index_name, IF(index_name = 'PRIMARY', 'primary', 'unique'), column_name, '', '', ''
FROM information_schema.statistics WHERE {_WANTED} AND non_unique = 0 ORDER BY seq_in_index
"""
_FOREIGN_KEYS = f"""
SELECT table_name, constraint_name, 'foreign', column_name, table_schema, referenced_table_name, referenced_column_name
FROM information_schema.key_column_usage WHERE {_WANTED} AND referenced_table_schema = DATABASE()
ORDER BY ordinal_position
"""


def listing(session: Session, names: Sequence[str] | None) -> Listing:
    def listed(sql: str) -> list[list[Any]]:
        one, other = names or ("", "")
        return session.listed(text(sql).bindparams(every=names is None, one=one, other=other))

    schema = session.listed("SELECT DATABASE()")[0][0]
    tables = {name: (True, "") if "VIEW" in form else (False, comment) for name, form, comment in listed(_TABLES)}
    columns = [
        ListedColumn._make([schema, table, *tables[table], listed_column(name, native, null == "YES", comment or "")])
        for table, name, native, null, comment in listed(_COLUMNS)
        if table in tables
    ]
    keys = [KeyPart(schema, *row) for row in listed(_UNIQUE_KEYS) + listed(_FOREIGN_KEYS)]
    return Listing(schema, columns, keys)
