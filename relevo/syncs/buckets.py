"""Somebody else's S3. boto3 only signs: requests go through the outbound check, and never use this machine's role."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, TYPE_CHECKING, Any
from urllib.parse import unquote_plus
from xml.etree import ElementTree

import aiohttp
from yarl import URL

from infra.errors import Forbidden, Invalid, Unavailable
from infra.outbound import Leave, host_and_port, http_session
from infra.sealing import unseal
from infra.settings import Settings
from infra.text import storable
from relevo.converters import refusals
from relevo.documents.copies import scratch_file
from relevo.documents.folders import is_hidden, paired
from relevo.syncs.places import Listing
from relevo.syncs.tables import Sync

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client

MAX_LISTING_BYTES = 10_000_000
MAX_LISTING_PAGES = 1_000
_TIMEOUT = aiohttp.ClientTimeout(total=900, sock_connect=10, sock_read=60)


def secret_purpose(sync: Sync) -> str:
    return f"sync {sync.id}"


def bucket_and_prefix(location: str) -> tuple[str, str]:
    """A prefix is a folder, so `docs` does not take in `docs-old/`."""
    bucket, _, prefix = location[len("s3://") :].partition("/")
    if not re.fullmatch(r"[\w.-]{3,63}", bucket, re.ASCII) or {".", ".."} & set(prefix.split("/")):
        raise Invalid("Write the place as s3://bucket/prefix.", es="Escribe la ubicación como s3://bucket/prefijo.")
    return bucket, f"{prefix.strip('/')}/".lstrip("/")


def refuse_own(settings: Settings, location: str, access_key: str | None) -> None:
    """The outbound check knows the store's address. This holds whatever other address leads there."""
    bucket, prefix = bucket_and_prefix(location)
    own = f"{settings.installation}/"
    if bucket.lower() == settings.s3_bucket and (
        prefix.startswith(own) or not prefix or access_key == settings.s3_access_key
    ):
        raise Forbidden(
            "That is where Relevo keeps its own files. Choose another bucket.",
            es="Ahí guarda Relevo sus propios archivos. Elige otro bucket.",
        )


@asynccontextmanager
async def open_bucket(settings: Settings, leave: Leave, sync: Sync) -> AsyncIterator["Bucket"]:
    refuse_own(settings, sync.location, sync.access_key)
    host_and_port(sync.endpoint)
    signer = await asyncio.to_thread(_signer, settings, sync)
    async with http_session(settings, leave) as http:
        with ExitStack() as files:
            yield Bucket(settings, sync.endpoint, *bucket_and_prefix(sync.location), signer, http, files)


def _signer(settings: Settings, sync: Sync) -> "S3Client":
    from boto3 import Session
    from botocore import UNSIGNED
    from botocore.config import Config

    secret = unseal(settings, sync.sealed_secret, secret_purpose(sync)).decode() if sync.sealed_secret else None
    config = Config(signature_version="s3v4" if secret else UNSIGNED, s3={"addressing_style": "path"})
    try:
        return Session(sync.access_key, secret, region_name=sync.region).client(
            "s3", endpoint_url=sync.endpoint, config=config
        )
    except ValueError:
        raise Invalid(
            "The address or the region is not valid. Check them.", es="La dirección o la región no son válidas."
        ) from None


@dataclass
class Bucket:
    settings: Settings
    endpoint: str
    name: str
    prefix: str
    signer: "S3Client"
    http: aiohttp.ClientSession
    files: ExitStack

    async def check(self) -> None:
        await self._page(MaxKeys=1)

    async def list(self) -> Listing:
        listing = Listing()
        following: dict[str, str] = {}
        for _ in range(MAX_LISTING_PAGES):
            page = await self._page(**following)
            decode = unquote_plus if page.findtext("{*}EncodingType") == "url" else str
            for item in page.iterfind("{*}Contents"):
                path = decode(item.findtext("{*}Key", "")).removeprefix(self.prefix)
                if paired([Path(path)]) and path == storable(path) and not any(map(is_hidden, path.split("/"))):
                    listing.add(path, f"{item.findtext('{*}Size')} {item.findtext('{*}ETag')}")
            if page.findtext("{*}IsTruncated") != "true":
                return listing
            following = {"ContinuationToken": page.findtext("{*}NextContinuationToken", "")}
        raise Invalid(
            "The prefix holds too many objects to list. Sync a longer one.",
            es="El prefijo tiene demasiados objetos. Sincroniza uno más concreto.",
        )

    async def fetch(self, path: str) -> Path:
        file = self.files.enter_context(scratch_file(self.settings))
        if not await self._get(file, self.settings.max_file_mb * 2**20, "get_object", Key=self.prefix + path):
            raise refusals.too_heavy(self.settings.max_file_mb)
        return Path(file.name)

    def folder_of(self, path: str) -> str:
        return f"{self.endpoint}/{self.name}/{PurePosixPath(self.prefix + path).parent}"

    async def _page(self, **parameters: Any) -> ElementTree.Element:
        with scratch_file(self.settings) as file:
            whole = await self._get(file, MAX_LISTING_BYTES, "list_objects_v2", Prefix=self.prefix, **parameters)
            try:
                page = ElementTree.parse(file.name).getroot() if whole else None
            except ElementTree.ParseError:
                page = None
        if page is None or not page.tag.endswith("ListBucketResult"):
            raise Invalid(
                f"{self.endpoint} did not answer as S3 does. Check the address.",
                es=f"{self.endpoint} no respondió como un S3. Revisa la dirección.",
            )
        return page

    async def _get(self, file: IO[bytes], limit: int, operation: str, **parameters: Any) -> bool:
        """False if the answer is over `limit`. No failure here is retried: the next run does that."""
        url = self.signer.generate_presigned_url(operation, {"Bucket": self.name, **parameters}, ExpiresIn=900)
        try:
            async with self.http.get(URL(url, encoded=True), timeout=_TIMEOUT, allow_redirects=False) as response:
                if response.status != 200:
                    raise Invalid(
                        f"S3 answered with status {response.status}. Check the bucket, its region and the keys.",
                        es=f"S3 respondió con el estado {response.status}. Revisa el bucket, su región y las claves.",
                    )
                if (response.content_length or 0) > limit:
                    return False
                async for piece in response.content.iter_any():
                    file.write(piece)
                    if file.tell() > limit:
                        return False
        except (aiohttp.ClientError, TimeoutError, Unavailable):
            raise Invalid(
                f"{self.endpoint} did not answer. Check the address and the network.",
                es=f"{self.endpoint} no respondió. Revisa la dirección y la red.",
            ) from None
        file.flush()
        return True
