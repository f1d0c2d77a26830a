"""Kills a real worker at one exact write of an agent's run, which a trigger in the test's database holds up."""

import asyncio

import psycopg

from api.worker import running
from infra.database import database_url
from infra.temporal import Queue
from relevo.agents.runs import run_now
from relevo.agents.timeline import follow_run

TABLES = ("agent_runs", "turns", "turn_entries", "notices")
_HOLD = """
    CREATE SCHEMA kills;
    CREATE SEQUENCE kills.writes;
    CREATE FUNCTION kills.hold() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        IF nextval('kills.writes') = {number} THEN PERFORM pg_advisory_xact_lock(7); END IF;
        RETURN NULL;
    END $$;
    SELECT pg_advisory_lock(7)
"""
# Held at a write, the transaction is lost with the worker. Held at its commit, it lands and Temporal never hears.
_TRIGGERS = """
    CREATE TRIGGER at_write AFTER INSERT OR UPDATE ON {table} FOR EACH ROW EXECUTE FUNCTION kills.hold();
    CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT OR UPDATE ON {table} INITIALLY DEFERRED
        FOR EACH ROW EXECUTE FUNCTION kills.hold()
"""
_STATE = """
    SELECT EXISTS (SELECT FROM pg_stat_activity WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))),
           (SELECT status <> 'running' FROM agent_runs WHERE id = %s)
"""


async def run_killed_at(runtime, owner, processes, agent, number, tables=TABLES):
    """Returns the finished run's story, and whether it had as many writes as `number` and so lost its worker."""
    async with runtime.work() as work:
        run = await run_now(work, owner, agent)
    async with await psycopg.AsyncConnection.connect(database_url(runtime.settings), autocommit=True) as postgres:
        await postgres.execute(";".join([_HOLD.format(number=number), *(_TRIGGERS.format(table=t) for t in tables)]))
        doomed = await processes.start("worker", "--queue", "agents")
        async with asyncio.timeout(120):
            while not any(state := await (await postgres.execute(_STATE, [run.id])).fetchone()):
                await asyncio.sleep(0.05)
        doomed.kill()
        await doomed.wait()
        await postgres.execute("SELECT pg_advisory_unlock(7)")
        async with running(runtime, [Queue.AGENTS], drain=0), asyncio.timeout(120):
            await (await runtime.temporal()).get_workflow_handle(str(run.id)).result()
        await postgres.execute("DROP SCHEMA kills CASCADE")
    return [story async for story in follow_run(runtime, owner, run.id)][-1], state[0]
