import pytest

from infra.settings import Settings
from relevo.converters.service import convert_whole


@pytest.fixture
def limits(tmp_path):
    """Settings that name no service."""
    return Settings(home=tmp_path)


@pytest.fixture
def file(tmp_path):
    def write(content):
        path = tmp_path / "upload"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def convert(limits, file):
    async def converted(content, name="file.pdf", **settings):
        return await convert_whole(limits.model_copy(update=settings), file(content), name)

    return converted
