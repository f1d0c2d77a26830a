import pytest
from hypothesis import given
from hypothesis import strategies as st

from infra.errors import Invalid, TooLarge
from infra.sql.select_only import check

ENGINES = ["postgres", "mysql", "mssql"]
EVERYWHERE = [
    "",
    "-- nothing",
    "DELETE FROM scratch",
    "SELECT 1; COMMIT; INSERT INTO scratch VALUES (7)",
    "SELECT 1; SELECT 2",
    "WITH gone AS (DELETE FROM scratch RETURNING n) SELECT * FROM gone",
    "WITH one AS (SELECT 1 AS n) INSERT INTO scratch SELECT n FROM one",
    "SELECT * INTO copy FROM scratch",
    "CALL tidy()",
    "EXPLAIN ANALYZE SELECT 1",
    "SELECT * FROM",
    "SELECT 'open",
    "SELECT \0",
    "SELECT * FROM scratch WHERE n = :number",
    "SELECT " + "(" * 2_000 + "1" + ")" * 2_000,
]
REFUSED = [
    *((engine, sql) for engine in ENGINES for sql in EVERYWHERE),
    ("postgres", "SELECT pg_advisory_lock(42)"),
    ("postgres", 'SELECT pg_catalog."pg_advisory_lock" /* quietly */ (42)'),
    ("postgres", "SELECT (42::bigint).pg_advisory_lock"),
    ("postgres", r'SELECT U&"pg_sl\0065ep"(1)'),
    ("postgres", "SELECT * FROM scratch, set_config('a.b', 'c', false)"),
    ("postgres", "SELECT query_to_xml('SELECT 1', true, true, '')"),
    ("postgres", "SELECT * FROM (SELECT * FROM scratch FOR UPDATE) s"),
    ("postgres", "SELECT $1"),
    ("mysql", "SELECT GET_LOCK('t', 0)"),
    ("mysql", "SELECT 1 /*!, SLEEP(1) */"),
    ("mysql", "SELECT /*+ MAX_EXECUTION_TIME(0) */ 1"),
    ("mysql", "SELECT * FROM scratch INTO OUTFILE 'copy'"),
    ("mysql", "SELECT * FROM scratch LOCK IN SHARE MODE"),
    ("mysql", "SELECT @n := 1"),
    ("mssql", "EXEC sp_executesql N'UPDATE scratch SET n = 1'"),
    ("mssql", "sp_executesql N'UPDATE scratch SET n = 1'"),
    ("mssql", "SELECT 1 EXEC('UPDATE scratch SET n = 1')"),
    ("mssql", "SELECT 1 DELETE FROM scratch"),
    ("mssql", "SELECT 1 SHUTDOWN"),
    ("mssql", "SELECT * FROM OPENQUERY(other, 'SELECT 1')"),
    ("mssql", "SELECT * FROM scratch WITH (XLOCK)"),
    ("mssql", "SELECT NEXT VALUE FOR numbers"),
]
HONEST = [
    "SELECT n FROM scratch WHERE note = 'delete me; drop table scratch' -- update later\n AND n > 1",
    "WITH a AS (SELECT 1 AS n) SELECT n FROM a UNION ALL SELECT 2",
    "SELECT last_update, SUM(n) OVER (ORDER BY n ROWS UNBOUNDED PRECEDING), REPLACE(note, 'a', 'b') FROM scratch",
    "SELECT region, COUNT(*) FROM scratch GROUP BY ROLLUP (region) HAVING COUNT(*) > 1",
]
ADMITTED = [
    *((engine, sql) for engine in ENGINES for sql in HONEST),
    ("postgres", "SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY n) FROM scratch WHERE note <> 'delete me'"),
    ("postgres", "SELECT DISTINCT ON (a) a::date, count(*) FILTER (WHERE tags ? 'x'), $$a;b$$ FROM t GROUP BY a"),
    (
        "postgres",
        "SELECT d, tags[1:2], data->>'a', data @> '{}' FROM t, LATERAL generate_series(1, 3) d WHERE e ~* E'\\t'",
    ),
    ("postgres", "WITH RECURSIVE r(n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM r WHERE n < 5) SELECT n FROM r"),
    ("postgres", "(SELECT 1) UNION (SELECT 2)"),
    ("mysql", "SELECT DATE_FORMAT(day, '%Y-%m'), GROUP_CONCAT(`update` SEPARATOR ';'), TRUNCATE(n, 1), sleep FROM t"),
    ("mssql", "SELECT TOP 5 [delete], PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY n) OVER () FROM t WITH (NOLOCK)"),
    ("mssql", "SELECT IIF(n > 1, N'DROP', 'SET') FROM t CROSS APPLY STRING_SPLIT(tags, ',')"),
]


@pytest.mark.parametrize(("engine", "sql"), REFUSED, ids=lambda value: ascii(value[:50]))
def test_anything_but_one_harmless_select_is_refused(engine, sql):
    with pytest.raises(Invalid):
        check(sql, engine)


@pytest.mark.parametrize(("engine", "sql"), ADMITTED)
def test_honest_analytics_pass_unchanged(engine, sql):
    assert check(f"\ufeff-- A report\r\n{sql} ;\r\n/* the end */", engine) == sql


def test_a_very_long_query_is_refused_unread():
    with pytest.raises(TooLarge):
        check("SELECT 1" + " + 1" * 10_000, "postgres")


@given(st.sampled_from(ENGINES), st.text(st.characters(exclude_characters='\0\\*"', codec="utf-8"), max_size=30))
def test_what_a_text_says_never_matters_and_a_second_statement_always_does(engine, text):
    sql = "SELECT '" + text.replace("'", "''") + "'"
    assert check(sql, engine) == sql
    with pytest.raises(Invalid, match="several statements"):
        check(f"{sql}; DELETE FROM scratch", engine)


WORDS = "SELECT FROM WITH AS ( ) , ; * t 1 'a' JOIN ON UNION CASE END . [ ] :: OVER INTERVAL DATE_ADD CAST"


@given(st.sampled_from(ENGINES), st.lists(st.sampled_from(WORDS.split()), max_size=12))
def test_any_jumble_is_either_admitted_or_refused_with_a_message(engine, words):
    sql = " ".join(["SELECT", *words])
    try:
        assert check(sql, engine) in sql
    except Invalid as refusal:
        assert refusal.es != str(refusal)
