import tempfile
from pathlib import Path

import boto3
import pytest

from infra.errors import Forbidden, Invalid
from infra.settings import Settings
from infra.stack import services_running
from relevo.syncs.buckets import refuse_own
from tests.support.files import docx


@pytest.fixture
def other_store(services):
    """A second S3 server, because Relevo refuses to sync its own."""
    given = {name: getattr(services, name) for name in ("database_url", "temporal_url", "opensearch_url")}
    with (
        tempfile.TemporaryDirectory(prefix="relevo-s3-") as home,
        services_running(Settings(home=Path(home), **given)) as found,
    ):
        yield {
            "endpoint": found["RELEVO_S3_URL"],
            "access_key": found["RELEVO_S3_ACCESS_KEY"],
            "secret_key": found["RELEVO_S3_SECRET_KEY"],
        }


async def test_a_prefix_is_kept_in_sync(keeper, people, other_store):
    endpoint, key, secret = other_store.values()
    s3 = boto3.Session(key, secret, region_name="us-east-1").client("s3", endpoint_url=endpoint)
    s3.create_bucket(Bucket="papers")
    objects = {"docs/año 1+2.docx": docx("La cámara endrina."), "docs/sub/b.md": b"Dos.", "docs-old/c.md": b"Tres."}
    for name, content in objects.items():
        s3.put_object(Bucket="papers", Key=name, Body=content)

    with pytest.raises(Forbidden, match="private address"):
        await keeper.add("s3://papers/docs", await people.add("docs.manage", "docs.general.read"), **other_store)
    with pytest.raises(Invalid, match="403"):
        await keeper.add("s3://papers/docs", **other_store | {"secret_key": "wrong"})
    sync = await keeper.add("s3://papers/docs", **other_store)
    assert (await keeper.library(), await keeper.notes(sync)) == (["año-1-2", "b"], {})
    assert secret.encode() not in sync.sealed_secret

    s3.delete_object(Bucket="papers", Key="docs/sub/b.md")
    sync = await keeper.run(sync)
    assert (sync.loaded, sync.retired, await keeper.library()) == (0, 1, ["año-1-2"])


@pytest.mark.parametrize(
    ("location", "key"), [("s3://relevo", None), ("s3://relevo/relevo/documents", "x"), ("s3://relevo/other", "own")]
)
def test_relevos_own_objects_are_refused_at_any_address(location, key, tmp_path):
    with pytest.raises(Forbidden):
        refuse_own(Settings(home=tmp_path, s3_access_key="own"), location, key)
