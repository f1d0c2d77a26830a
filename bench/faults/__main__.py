"""Breaks a throwaway Relevo while it works, and checks that nothing was lost, duplicated or left stuck."""

import argparse
import asyncio
import json
import os
import shutil
import signal
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import yaml

from bench.faults.cluster import Cluster, throwaway_cluster
from bench.faults.model import Script
from bench.faults.plan import MAX_JOBS, plan_faults, plan_jobs
from bench.faults.trial import Trial, start
from tests.support.scripted_model import ScriptedModel

# Short, so that a stalled model is given up within the run.
MODEL_TIMEOUT = 8
ENDINGS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("./run faults", description=__doc__)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=150)
    parser.add_argument("--faults", type=int, default=15)
    parser.add_argument("--no-request-ids", action="store_true", help="send none, to see the check find duplicates")
    parser.add_argument("--logs", type=Path, metavar="FOLDER", help="keep the processes' logs there")
    options = parser.parse_args()
    if not (1 <= options.jobs <= MAX_JOBS and 0 <= options.faults <= options.jobs):
        parser.error(f"give from 1 to {MAX_JOBS} jobs, and no more faults than jobs")
    return options


async def _run(cluster: Cluster, script: Script, options: argparse.Namespace) -> dict[str, Any]:
    jobs, faults = plan_jobs(options.seed, options.jobs), plan_faults(options.seed, options.faults)
    trial = Trial(cluster, script, await start(cluster, jobs), request_ids=not options.no_request_ids)
    return await trial.run(jobs, faults) | {"seed": options.seed}


def _stop_at_signals(run: "asyncio.Task[Any]") -> None:
    """By cancelling, so that no signal comes between starting a process and noting it, or cuts their ending short."""
    loop = run.get_loop()
    for number in ENDINGS:
        signal.signal(number, lambda *_: loop.is_closed() or loop.call_soon_threadsafe(run.cancel))


def main() -> int:
    options, script = _options(), Script()
    # The operator's own settings could point a process at a real service.
    for name in {name for name in os.environ if name.startswith("RELEVO_")} - {"RELEVO_CACHE"}:
        del os.environ[name]
    print("Starting a stack of its own", file=sys.stderr)
    with ExitStack() as stack:
        model = stack.enter_context(ScriptedModel(record=False))
        model.respond = script.respond
        settings = {"model": model.name, "model_url": model.url, "model_timeout": MODEL_TIMEOUT, "language": "en"}
        cluster = stack.enter_context(throwaway_cluster(**settings, embedding_model="words", embedding_url=model.url))
        if options.logs:
            stack.callback(shutil.copytree, cluster.home.logs, options.logs, dirs_exist_ok=True)
        loop = stack.enter_context(asyncio.Runner()).get_loop()
        run = loop.create_task(_run(cluster, script, options))
        _stop_at_signals(run)
        try:
            report = loop.run_until_complete(run)
        except asyncio.CancelledError:
            print("Interrupted. Ending what was started", file=sys.stderr)
            return 130
    report["cpu_seconds"] = round(sum(os.times()[:4]))
    print(json.dumps(report) if options.json else yaml.safe_dump(report, sort_keys=False, width=120).rstrip())
    return int(any(report[verdict] for verdict in ("lost", "duplicated", "stuck")))


if __name__ == "__main__":
    sys.exit(main())
