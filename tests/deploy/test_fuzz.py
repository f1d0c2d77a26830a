"""The short run. `./run bench fuzz` is the long one."""

import pytest

from infra import outbound
from infra.errors import Forbidden
from relevo.syncs import places
from tests.support.fuzzing.fence import fenced
from tests.support.fuzzing.run import fuzz, settings_for


@pytest.fixture
def overrides(model):
    return settings_for(model)


async def test_the_fence_admits_only_the_runs_own_port_and_folder(services, model, tmp_path):
    anything, folder = outbound.Leave(private=True), tmp_path / "inside"
    with fenced({model.port}, folder):
        assert await outbound.check_url(services, anything, model.url) == ["127.0.0.1"]
        assert places.check_path(services, anything, folder / "a") == folder / "a"
        with pytest.raises(Forbidden, match="outside the run"):
            await outbound.check_url(services, anything, f"http://localhost:{model.port}")
        with pytest.raises(Forbidden, match="outside the run"):
            places.check_path(services, anything, folder / "..")


async def test_no_operation_crashes_or_shows_its_insides(runtime, admin, model, tmp_path):
    report = await fuzz(runtime, admin, model, tmp_path, examples=1, repeats=2, seed=1)
    assert report.faults == {}
    assert report.operations > 300
    assert report.outcomes["ok"] > report.operations / 3
