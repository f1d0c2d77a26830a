"""What a SQL Server login can read."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import text

from infra.sql.catalogue import KeyPart, ListedColumn, Listing
from infra.sql.mssql.kinds import listed_column
from infra.sql.session import Session

_WANTED = """
WITH wanted AS (
    SELECT object_id, SCHEMA_NAME(schema_id) AS schema_name, name, type,
           QUOTENAME(SCHEMA_NAME(schema_id)) + '.' + QUOTENAME(name) AS quoted
    FROM sys.objects
    WHERE type IN ('U', 'V') AND is_ms_shipped = 0 AND (:every = 1 OR LOWER(name) IN (LOWER(:one), LOWER(:other)))
)
"""
_COMMENT = """(SELECT CAST(value AS nvarchar(2000)) FROM sys.extended_properties
    WHERE class = 1 AND name = 'MS_Description' AND major_id = t.object_id AND minor_id = {})"""
COLUMNS = f"""{_WANTED}
SELECT t.schema_name, t.name, CAST(IIF(t.type = 'V', 1, 0) AS bit), {_COMMENT.format(0)}, c.name,
       COALESCE(TYPE_NAME(c.system_type_id), TYPE_NAME(c.user_type_id)), c.precision, c.scale, c.is_nullable,
       COALESCE({_COMMENT.format("c.column_id")}, '')
FROM wanted t JOIN sys.columns c ON c.object_id = t.object_id
WHERE HAS_PERMS_BY_NAME(t.quoted, 'OBJECT', 'SELECT', c.name, 'COLUMN') = 1
ORDER BY t.object_id, c.column_id
"""
UNIQUE_KEYS = f"""{_WANTED}
SELECT t.schema_name, t.name, i.name, IIF(i.is_primary_key = 1, 'primary', 'unique'),
       COL_NAME(t.object_id, p.column_id), '', '', ''
FROM wanted t JOIN sys.indexes i ON i.object_id = t.object_id
JOIN sys.index_columns p ON p.object_id = t.object_id AND p.index_id = i.index_id AND p.key_ordinal > 0
WHERE i.is_unique = 1 AND i.has_filter = 0 AND i.is_disabled = 0
ORDER BY p.key_ordinal
"""
FOREIGN_KEYS = f"""{_WANTED}
SELECT t.schema_name, t.name, k.name, 'foreign', COL_NAME(t.object_id, p.parent_column_id),
       SCHEMA_NAME(target.schema_id), target.name, COL_NAME(target.object_id, p.referenced_column_id)
FROM wanted t JOIN sys.foreign_keys k ON k.parent_object_id = t.object_id
JOIN sys.foreign_key_columns p ON p.constraint_object_id = k.object_id
JOIN sys.objects target ON target.object_id = k.referenced_object_id
ORDER BY p.constraint_column_id
"""


def listing(session: Session, names: Sequence[str] | None) -> Listing:
    def listed(sql: str) -> list[list[Any]]:
        one, other = names or ("", "")
        return session.listed(text(sql).bindparams(every=int(names is None), one=one, other=other))

    columns = [ListedColumn._make([*row[:4], listed_column(*row[4:])]) for row in listed(COLUMNS)]
    keys = [KeyPart._make(row) for row in listed(UNIQUE_KEYS) + listed(FOREIGN_KEYS)]
    return Listing(session.listed("SELECT SCHEMA_NAME()")[0][0] or "dbo", columns, keys)
