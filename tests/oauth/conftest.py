import pytest

from tests.oauth.flow import Flow
from tests.support.identity_providers import serve_at_own_address


@pytest.fixture
def flow(runtime, api):
    serve_at_own_address(runtime, api)
    return Flow(api)
