"""Run the services that the operator has not provided."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from infra.settings import Settings
from infra.stack.home import Home, write_private
from infra.stack.programs import install, progress
from infra.stack.services import opensearch, postgres, seaweedfs, temporal
from infra.stack.services.site import Site
from infra.stack.supervisor import Record, Supervisor, supervising

# Each with the setting that makes it unnecessary. The slowest to start comes first.
SERVICES = {
    "opensearch": ("opensearch_url", opensearch.PACKAGES, opensearch.prepare),
    "s3": ("s3_url", seaweedfs.PACKAGES, seaweedfs.prepare),
    "temporal": ("temporal_url", temporal.PACKAGES, temporal.prepare),
    "postgres": ("database_url", postgres.PACKAGES, postgres.prepare),
}


def start_services(settings: Settings, supervisor: Supervisor, **also: str) -> dict[str, str]:
    """Start them side by side and wait for them. Their settings and `also` are written to local.env."""
    needed = [
        (Site(name, supervisor.home, install(settings, *packages)), prepare)
        for name, (setting, packages, prepare) in SERVICES.items()
        if getattr(settings, setting) is None
    ]
    if needed:
        progress(f"Starting {', '.join(site.name for site, _ in needed)}")
    values = dict(also)
    for site, prepare in needed:
        program, addresses = prepare(site)
        supervisor.start(program)
        values |= addresses
    variables = {f"RELEVO_{name.upper()}": value for name, value in values.items()}
    write_private(settings.local_env, "".join(f"{name}={value}\n" for name, value in variables.items()))
    supervisor.wait_until_ready()
    return variables


@contextmanager
def services_running(settings: Settings) -> Iterator[dict[str, str]]:
    """Run and supervise the services of `settings.home`, giving the RELEVO_* variables that reach them.

    `settings` is what the operator set, `load_settings(local=False)`: a service with a URL is not started.
    """
    with supervising(Home(settings.home)) as supervisor:
        yield start_services(settings, supervisor)


@contextmanager
def services_available(settings: Settings) -> Iterator[None]:
    """For one command. Services that are ours to start, and aren't running, run until it ends."""
    record = Record.read(Home(settings.home))
    are_external = all(getattr(settings, setting) for setting, _, _ in SERVICES.values())
    with (
        nullcontext()
        if are_external or any(p.alive() for p in record.services.values())
        else services_running(settings)
    ):
        yield
