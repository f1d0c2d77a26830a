"""What a Postgres login can read."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import TextClause, text

from infra.sql.catalogue import KeyPart, ListedColumn, Listing
from infra.sql.postgres.kinds import Kinds
from infra.sql.session import Session

_READABLE = """
WITH readable AS (
    SELECT c.oid, n.nspname, c.relname, c.relkind
    FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
    WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition
      AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema' AND has_schema_privilege(n.oid, 'USAGE')
      AND (:every OR lower(c.relname::text COLLATE "default") IN (lower(:one), lower(:other)))
)
"""
_COLUMNS = """
SELECT t.nspname, t.relname, t.relkind IN ('v', 'm'), obj_description(t.oid, 'pg_class'), a.attname, a.atttypid,
       a.atttypmod, NOT a.attnotnull, col_description(t.oid, a.attnum), format_type(a.atttypid, a.atttypmod)
FROM readable t JOIN pg_catalog.pg_attribute a ON a.attrelid = t.oid
WHERE a.attnum > 0 AND NOT a.attisdropped AND has_column_privilege(t.oid, a.attnum, 'SELECT')
ORDER BY t.oid, a.attnum
"""
# A partial index says nothing of the other rows. An index on an expression has a part with no column.
_KEYS = """
SELECT t.nspname, t.relname, i.indexrelid::text, CASE WHEN i.indisprimary THEN 'primary' ELSE 'unique' END,
       a.attname, '', '', '', part.place
FROM readable t JOIN pg_catalog.pg_index i ON i.indrelid = t.oid
CROSS JOIN unnest(i.indkey::int2[]) WITH ORDINALITY part (number, place)
LEFT JOIN pg_catalog.pg_attribute a ON a.attrelid = t.oid AND a.attnum = part.number
WHERE i.indisunique AND i.indisvalid AND i.indpred IS NULL AND part.place <= i.indnkeyatts
UNION ALL
SELECT t.nspname, t.relname, k.conname::text, 'foreign', a.attname, n.nspname, c.relname, b.attname, part.place
FROM readable t JOIN pg_catalog.pg_constraint k ON k.conrelid = t.oid AND k.contype = 'f' AND k.conparentid = 0
JOIN pg_catalog.pg_class c ON c.oid = k.confrelid JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
CROSS JOIN unnest(k.conkey, k.confkey) WITH ORDINALITY part (number, target, place)
JOIN pg_catalog.pg_attribute a ON a.attrelid = t.oid AND a.attnum = part.number
JOIN pg_catalog.pg_attribute b ON b.attrelid = c.oid AND b.attnum = part.target
WHERE has_schema_privilege(n.oid, 'USAGE') AND has_any_column_privilege(c.oid, 'SELECT')
ORDER BY place
"""


def listing(session: Session, kinds: Kinds, names: Sequence[str] | None) -> Listing:
    def query(sql: str) -> TextClause:
        one, other = names or ("", "")
        return text(_READABLE + sql).bindparams(every=names is None, one=one, other=other)

    columns = []
    for *table, name, oid, modifier, nullable, comment, native in session.listed(query(_COLUMNS)):
        column = replace(kinds.column(name, oid, modifier), nullable=nullable, comment=comment or "", native=native)
        columns.append(ListedColumn._make([*table, column]))
    keys = [KeyPart._make(row[:-1]) for row in session.listed(query(_KEYS))]
    return Listing(session.listed("SELECT current_schema()")[0][0] or "", columns, keys)
