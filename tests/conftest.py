"""Real services for every test. Each test gets its own database, index, objects and task queues.

With RELEVO_TEST_HOME set to the home of a running stack, the tests use that instead of starting one.
"""

import asyncio
import os
import tempfile
from contextlib import ExitStack
from pathlib import Path

import hypothesis
import pytest
from hypothesis.internal.conjecture import providers

from api.composition import make_runtime
from api.startup import prepare
from api.worker import running
from infra.settings import Settings
from infra.stack import services_running
from infra.temporal import Queue
from relevo.identity.organisations import found_installation
from relevo.identity.rights import local_actor
from tests.support import installations
from tests.support.client import Api, listening
from tests.support.people import ADMIN_EMAIL, PASSWORD, People
from tests.support.processes import Processes
from tests.support.scripted_model import ScriptedModel

hypothesis.settings.register_profile(
    "relevo", derandomize=True, deadline=None, database=None, suppress_health_check=[hypothesis.HealthCheck.too_slow]
)
hypothesis.settings.load_profile("relevo")
# Hypothesis also draws constants from whichever modules are loaded, so examples would depend on the order of tests.
providers._get_local_constants = lambda: providers._local_constants

# A developer's own settings must not steer the tests.
for _name in {name for name in os.environ if name.startswith("RELEVO_")} - {"RELEVO_CACHE", "RELEVO_TEST_HOME"}:
    del os.environ[_name]


def running_home(config):
    """Starts the services unless they run already, and stops them when the tests end."""
    if "RELEVO_TEST_HOME" not in os.environ:
        stack = ExitStack()
        config.add_cleanup(stack.close)
        home = stack.enter_context(tempfile.TemporaryDirectory(prefix="relevo-tests-"))
        stack.enter_context(services_running(Settings(home=home)))
        os.environ["RELEVO_TEST_HOME"] = home
    return Path(os.environ["RELEVO_TEST_HOME"])


def pytest_xdist_setupnodes(config):
    """Parallel test processes share one set of services."""
    running_home(config)


@pytest.fixture(scope="session")
def services(pytestconfig):
    """Settings that point at the four services."""
    home = running_home(pytestconfig)
    return Settings(_env_file=home / "local.env", home=home)


@pytest.fixture(scope="session")
async def template(services, tmp_path_factory):
    """A migrated installation with its first administrator, whose database each test clones."""
    async with installations.temporary(services, home=tmp_path_factory.mktemp("home")) as settings:
        runtime = make_runtime(settings)
        await prepare(runtime)
        async with runtime.work() as work:
            await found_installation(work, email=ADMIN_EMAIL, name="Admin", password=PASSWORD)
        await runtime.close()
        yield settings


@pytest.fixture
def overrides():
    """Override this fixture in a module, or parametrise it, to change settings."""
    return {}


@pytest.fixture
async def settings(template, overrides):
    async with installations.temporary(template, clone=True, **overrides) as settings:
        yield settings


@pytest.fixture
async def runtime(settings):
    runtime = make_runtime(settings)
    await asyncio.gather(*(f.prepare(runtime) for f in runtime.catalogue.features if f.prepare))
    yield runtime
    await runtime.close()


@pytest.fixture
async def worker(runtime):
    """Serves every queue inside the test's process."""
    async with running(runtime, list(Queue), drain=0):
        yield


@pytest.fixture
async def admin(runtime):
    async with runtime.work() as work:
        return await local_actor(work, None)


@pytest.fixture
def people(runtime, admin):
    return People(runtime, admin)


@pytest.fixture
async def api(runtime, admin):
    """The application on a real port, and a client signed in as the administrator. It has no worker."""
    async with listening(runtime) as client:
        yield await Api(runtime, client).acting_as(admin)


@pytest.fixture
def model():
    with ScriptedModel() as model:
        yield model


@pytest.fixture
async def processes(settings, runtime, tmp_path):
    """Runs the real `relevo` command against this test's installation."""
    processes = Processes(settings, tmp_path)
    yield processes
    await processes.kill_all()
