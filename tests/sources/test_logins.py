"""A source's URL, and the audit of what its login may do."""

from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from infra.errors import Invalid
from infra.sql.login import Login, parse_url
from infra.sql.mysql.rights import rights_in


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("postgres://u:p@db.example/erp", Login("postgres", "db.example", 5432, "erp", "u", "p", "verify-full")),
        (" postgresql+psycopg://u@[::1]:6432/a%20b\n", Login("postgres", "::1", 6432, "a b", "u", "", "disable")),
        (
            "mariadb://u:p@ss@LOCALHOST/erp?charset=utf8",
            Login("mysql", "localhost", 3306, "erp", "u", "p@ss", "disable"),
        ),
        (
            "mysql://u:p@db.example/erp?ssl-mode=REQUIRED",
            Login("mysql", "db.example", 3306, "erp", "u", "p", "require"),
        ),
        (
            "sqlserver://u:p@db.example/erp?sslmode=disable",
            Login("mssql", "db.example", 1433, "erp", "u", "p", "disable"),
        ),
    ],
)
def test_a_url_is_read_as_people_write_it(url, expected):
    assert parse_url(url) == expected


@pytest.mark.parametrize(
    "url",
    [
        *(
            f"postgresql://u:hunter2@db.example/erp?{option}"
            for option in (
                "host=other",
                "hostaddr=192.0.2.1",
                "passfile=x",
                "sslrootcert=x",
                "options=-cx",
                "sslmode=prefer",
            )
        ),
        *(
            f"mysql://u:hunter2@db.example/erp?{name}=1"
            for name in ("local_infile", "unix_socket", "read_default_file")
        ),
        "postgresql://u:hunter2@one.example,two.example/erp",
        "postgresql://u:hunter2@%2Fsockets/erp",
        "postgresql://u:hunter2@/erp",
        "postgresql://u:hunter2@db.example",
        "postgresql://u:hunter2@db.example:0/erp",
        "postgresql://u:hunter2/x@db.example/erp",
        "postgresql://u:12#hunter2@db.example/erp",
        "postgresql://u:hunter2%00@db.example/erp",
        "postgresql://u:hunter2@db.example/erp?sslmode=verify-ca",
        "mssql://u:hunter2@db.example;Server=other/erp",
        "sqlite:///hunter2.db",
    ],
)
def test_a_url_names_one_server_and_nothing_else_and_is_never_repeated(url):
    with pytest.raises(Invalid) as refusal:
        parse_url(url)
    assert "hunter2" not in str(refusal.value) + refusal.value.es


@given(st.text(st.characters(min_codepoint=32, codec="utf-8"), max_size=40))
def test_any_password_survives_a_url_and_stays_out_of_logs(password):
    login = parse_url(f"mysql://u:{quote(password, safe='')}@db.example/erp")
    assert login.password == password
    assert repr(login) == repr(parse_url("mysql://u@db.example/erp"))


@pytest.mark.parametrize(
    ("grant", "rights"),
    [
        ("GRANT USAGE ON *.* TO `r`@`%` IDENTIFIED BY PASSWORD '*AB12'", []),
        ("GRANT SELECT (`INSERT`, `a, DROP`), SHOW VIEW ON `x TO y`.`ON` TO `GRANT OPTION`@`%`", []),
        ("GRANT SELECT, UPDATE (`a`, `b`) ON `erp`.`t` TO `r`@`%`", ["UPDATE (a, b) ON erp.t"]),
        ("GRANT BACKUP_ADMIN,ROLE_ADMIN ON *.* TO `r`@`%`", ["BACKUP_ADMIN ON *.*", "ROLE_ADMIN ON *.*"]),
        ('GRANT SELECT ON "erp".* TO "r"@"%" WITH GRANT OPTION', ['GRANT OPTION ON "erp".*']),
        ("GRANT `readers`@`%` TO `r`@`%`", []),
        ("GRANT `readers` TO `r`@`%` WITH ADMIN OPTION", ["ADMIN OPTION ON readers"]),
        ("SOMETHING NEW", ["A grant that Relevo can't read: see SHOW GRANTS"]),
    ],
)
def test_mysql_grants_are_read_whatever_things_are_called(grant, rights):
    assert list(map(str, rights_in(grant))) == rights


async def audited(database, url=None):
    return set(map(str, await database.reader(url=url).audit_login()))


async def test_the_postgres_audit_sees_columns_roles_functions_and_flags(postgres):
    user, near, far = postgres.username, postgres.add_role("near"), postgres.add_role("far")
    postgres.execute(
        "CREATE TABLE orders (id serial, note text)",
        "CREATE FUNCTION total() RETURNS int STABLE SECURITY DEFINER RETURN 1",
        "CREATE FUNCTION plain() RETURNS int RETURN 1",
        f"GRANT pg_read_all_data TO {user}",
    )
    assert await audited(postgres) == set()

    postgres.execute(
        f"ALTER ROLE {user} NOINHERIT CREATEDB",
        f"GRANT UPDATE (note) ON orders TO {user}",
        f"GRANT {far} TO {near}; GRANT {near}, pg_write_all_data TO {user}",
        f"GRANT TRUNCATE ON orders TO {far}; GRANT USAGE ON SEQUENCE orders_id_seq TO {near}",
        f"CREATE TABLE own (id int); ALTER TABLE own OWNER TO {user}",
        f"GRANT CREATE ON SCHEMA public TO {user}",
        "CREATE FUNCTION tidy() RETURNS void SECURITY DEFINER LANGUAGE sql AS 'DELETE FROM orders'",
    )
    assert await audited(postgres) == {
        "CREATEDB",
        "pg_write_all_data",
        "UPDATE ON public.orders",
        f"TRUNCATE ON public.orders ({far})",
        f"USAGE ON SEQUENCE public.orders_id_seq ({near})",
        "OWNER ON public.own",
        "CREATE ON SCHEMA public",
        "EXECUTE ON ROUTINE tidy() (PUBLIC)",
    }
    assert "SUPERUSER" in await audited(postgres, postgres.owner_url)


async def test_the_mysql_audit_sees_columns_and_roles_that_are_switched_off(mysql):
    user, near, far = mysql.username, mysql.add_role("near"), mysql.add_role("far")
    mysql.execute("CREATE TABLE orders (id int, note text)", f"GRANT {far} TO {near}", f"GRANT {near} TO {user}")
    assert await audited(mysql) == set()

    mysql.execute(f"GRANT UPDATE (note) ON orders TO {user}", f"GRANT DROP ON {mysql.name}.* TO {far}")
    assert await audited(mysql) == {f"UPDATE (note) ON {mysql.name}.orders", f"DROP ON {mysql.name}.*"}
