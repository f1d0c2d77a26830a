"""What a SQL Server login may do besides reading: any effective permission that is not known to be harmless.

SQL Server has no read-only transaction, so this audit and the parser are the only fences.
"""

from infra.sql.rights import Right
from infra.sql.session import Session

_HARMFUL = "permission_name NOT IN ('SELECT', 'SHOWPLAN', 'UNMASK', 'CONNECT', 'CONNECT SQL', 'CONNECT ANY DATABASE', \
'SELECT ALL USER SECURABLES') AND permission_name NOT LIKE 'VIEW %'"
_OBJECT = "QUOTENAME(SCHEMA_NAME(o.schema_id)) + '.' + QUOTENAME(o.name)"

# Apart, because a union of them could meet different collations.
QUESTIONS = (
    f"SELECT permission_name, 'SERVER' FROM fn_my_permissions(NULL, 'SERVER') WHERE {_HARMFUL}",
    f"SELECT permission_name, 'DATABASE' FROM fn_my_permissions(NULL, 'DATABASE') WHERE {_HARMFUL}",
    f"""SELECT permission_name, 'SCHEMA::' + s.name
        FROM sys.schemas s CROSS APPLY fn_my_permissions(QUOTENAME(s.name), 'SCHEMA') WHERE {_HARMFUL}""",
    # A grant on one column is listed too. A scalar function can't write.
    f"""SELECT DISTINCT TOP 2000 permission_name, {_OBJECT}
        FROM sys.objects o CROSS APPLY fn_my_permissions({_OBJECT}, 'OBJECT')
        WHERE o.is_ms_shipped = 0 AND o.parent_object_id = 0 AND {_HARMFUL}
          AND NOT (o.type = 'FN' AND permission_name = 'EXECUTE')""",
    """SELECT 'IMPERSONATE', 'USER::' + name FROM sys.database_principals
       WHERE type IN ('S', 'U', 'E') AND name <> USER_NAME()
         AND HAS_PERMS_BY_NAME(QUOTENAME(name), 'USER', 'IMPERSONATE') = 1""",
    """SELECT 'IMPERSONATE', 'LOGIN::' + name FROM sys.server_principals
       WHERE type IN ('S', 'U', 'E') AND name <> SUSER_NAME()
         AND HAS_PERMS_BY_NAME(QUOTENAME(name), 'LOGIN', 'IMPERSONATE') = 1""",
    """SELECT permission_name, 'DATABASE::' + d.name
       FROM sys.databases d CROSS JOIN (VALUES ('INSERT'), ('UPDATE'), ('DELETE'), ('ALTER')) p (permission_name)
       WHERE d.name NOT IN (DB_NAME(), 'tempdb')
         AND HAS_PERMS_BY_NAME(QUOTENAME(d.name), 'DATABASE', permission_name) = 1""",
)


def write_rights(session: Session) -> list[Right]:
    return [Right(*row) for question in QUESTIONS for row in session.listed(question)]
