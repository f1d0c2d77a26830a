"""What a Postgres login may do besides reading.

Every question is asked for each role that the login is a member of, because it can switch to one that it does not
inherit from. Temporary tables are left out: everyone may make them, and a read-only transaction makes none.
"""

from infra.sql.rights import Right
from infra.sql.session import Session

_MAX_LISTED = 2_000

_RIGHTS = f"""
WITH roles AS (
    SELECT * FROM pg_catalog.pg_roles
    WHERE rolname = session_user OR (
        pg_has_role(session_user, oid, 'MEMBER')
        AND NOT (SELECT rolsuper FROM pg_catalog.pg_roles WHERE rolname = session_user))
), plain AS (
    SELECT * FROM roles WHERE NOT rolsuper AND rolname <> 'pg_write_all_data'
), relations AS (
    SELECT c.oid, c.relkind, c.relowner, format('%I.%I', n.nspname, c.relname) AS name
    FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
    WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f', 'S') AND c.relpersistence <> 't'
      AND c.oid <> 'pg_catalog.pg_settings'::regclass
), found (privilege, target, role) AS (
    SELECT flag, '', rolname FROM roles,
        LATERAL (VALUES ('SUPERUSER', rolsuper), ('CREATEROLE', rolcreaterole), ('CREATEDB', rolcreatedb),
                        ('REPLICATION', rolreplication)) flags (flag, held)
    WHERE held
  UNION ALL
    SELECT rolname::text, '', session_user FROM roles
    WHERE rolname IN ('pg_write_all_data', 'pg_write_server_files', 'pg_read_server_files', 'pg_signal_backend',
        'pg_execute_server_program', 'pg_checkpoint', 'pg_maintain', 'pg_create_subscription')
  UNION ALL
    SELECT 'ADMIN OPTION', 'ROLE ' || m.roleid::regrole, rolname
    FROM plain JOIN pg_catalog.pg_auth_members m ON m.member = plain.oid AND m.admin_option
  UNION ALL
    SELECT 'OWNER', 'DATABASE ' || quote_ident(datname), rolname
    FROM plain JOIN pg_catalog.pg_database ON datdba = plain.oid
  UNION ALL
    SELECT 'OWNER', pg_describe_object(d.classid, d.objid, 0), rolname
    FROM plain JOIN pg_catalog.pg_shdepend d ON d.refobjid = plain.oid AND d.deptype = 'o'
    WHERE d.dbid = (SELECT oid FROM pg_catalog.pg_database WHERE datname = current_database())
      AND d.classid NOT IN ('pg_catalog.pg_class'::regclass, 'pg_catalog.pg_default_acl'::regclass)
  UNION ALL
    SELECT 'OWNER', name, rolname FROM plain JOIN relations ON relowner = plain.oid
  UNION ALL
    SELECT 'CREATE', 'DATABASE ' || quote_ident(current_database()), rolname FROM plain
    WHERE has_database_privilege(oid, current_database(), 'CREATE')
  UNION ALL
    SELECT 'CREATE', 'SCHEMA ' || quote_ident(nspname), rolname FROM plain, pg_catalog.pg_namespace n
    WHERE nspname !~ '^pg_(toast_)?temp' AND has_schema_privilege(plain.oid, n.oid, 'CREATE')
  UNION ALL
    SELECT privilege, name, rolname
    FROM plain, relations t, unnest(ARRAY['INSERT', 'UPDATE', 'DELETE', 'TRUNCATE', 'TRIGGER']) privilege
    WHERE CASE WHEN relkind = 'S' OR relowner = plain.oid THEN false
               WHEN privilege IN ('INSERT', 'UPDATE') THEN has_any_column_privilege(plain.oid, t.oid, privilege)
               ELSE has_table_privilege(plain.oid, t.oid, privilege) END
  UNION ALL
    SELECT privilege, 'SEQUENCE ' || name, rolname FROM plain, relations t, unnest(ARRAY['USAGE', 'UPDATE']) privilege
    WHERE CASE WHEN relkind = 'S' THEN has_sequence_privilege(plain.oid, t.oid, privilege) END
  UNION ALL
    SELECT 'USAGE', 'FOREIGN SERVER ' || quote_ident(srvname), rolname FROM plain, pg_catalog.pg_foreign_server s
    WHERE has_server_privilege(plain.oid, s.oid, 'USAGE')
  UNION ALL
    SELECT 'USAGE', 'FOREIGN DATA WRAPPER ' || quote_ident(fdwname), rolname
    FROM plain, pg_catalog.pg_foreign_data_wrapper w WHERE has_foreign_data_wrapper_privilege(plain.oid, w.oid, 'USAGE')
  UNION ALL
    -- Functions that write with their owner's rights, or that reach the server's files or another connection.
    SELECT 'EXECUTE', 'ROUTINE ' || f.oid::regprocedure,
           CASE WHEN has_function_privilege('public', f.oid, 'EXECUTE') THEN 'PUBLIC' ELSE rolname END
    FROM plain, pg_catalog.pg_proc f
    WHERE (f.prosecdef AND f.provolatile = 'v' AND f.prorettype NOT IN ('trigger'::regtype, 'event_trigger'::regtype)
           OR f.proname IN ('dblink', 'dblink_exec', 'dblink_connect', 'dblink_connect_u', 'lo_import', 'lo_export',
                            'pg_read_file', 'pg_read_binary_file', 'pg_file_write', 'pg_reload_conf', 'pg_promote'))
      AND has_function_privilege(plain.oid, f.oid, 'EXECUTE')
      AND has_schema_privilege(plain.oid, f.pronamespace, 'USAGE')
)
-- An inherited right is found for the login and for its role. The role is the one to mend.
SELECT privilege, target, coalesce(min(role::text) FILTER (WHERE role <> session_user), '')
FROM found GROUP BY 1, 2 ORDER BY target <> '', 2, 1 LIMIT {_MAX_LISTED}
"""


def write_rights(session: Session) -> list[Right]:
    return [Right(*row) for row in session.listed(_RIGHTS)]
