"""Files in S3. Keys are relative to the installation, so several can share a bucket."""

import asyncio
import shutil
import threading
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, closing, nullcontext, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeVar

from infra.errors import Invalid, NotFound, Unavailable
from infra.settings import Settings

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client
    from mypy_boto3_s3.type_defs import GetObjectOutputTypeDef

T = TypeVar("T")
CONNECTIONS = 8
CHUNK_BYTES = 2**20

# Threads of their own, so that a folder of uploads holds up nothing else that needs a thread.
_threads = ThreadPoolExecutor(CONNECTIONS, "s3")
_connecting = threading.Lock()


@dataclass(frozen=True)
class Stored:
    """Content that the store already has, and copies by itself."""

    key: str


File = Path | IO[bytes]
Content = bytes | File | Stored


def reading(file: File) -> AbstractContextManager[IO[bytes]]:
    """From its start. A file that was open stays open."""
    if isinstance(file, Path):
        return file.open("rb")
    file.seek(0)
    return nullcontext(file)


@cache
def _connect(url: str | None, region: str, access_key: str | None, secret_key: str | None) -> "S3Client":
    from boto3 import Session
    from botocore.config import Config

    config = Config(
        s3={"addressing_style": "path" if url else "auto"},
        connect_timeout=5,
        retries={"mode": "standard", "max_attempts": 2},
        max_pool_connections=CONNECTIONS,
        # Many S3-compatible stores reject the newer checksums.
        request_checksum_calculation="when_required",
        response_checksum_validation="when_required",
    )
    return Session(access_key, secret_key, region_name=region).client("s3", endpoint_url=url, config=config)


class Storage:
    def __init__(self, settings: Settings) -> None:
        if settings.s3_url is None:
            raise Invalid("No file store is set. Run `relevo up`, or set RELEVO_S3_URL.")
        self._settings = settings
        self._bucket = settings.s3_bucket
        self._prefix = f"{settings.installation}/"

    async def put(self, key: str, content: Content) -> None:
        """Creates the bucket if it is missing. A file is streamed."""

        def send(s3: "S3Client") -> None:
            place: dict[str, Any] = {"Bucket": self._bucket, "Key": self._prefix + key}
            if isinstance(content, Stored):
                s3.copy_object(**place, CopySource={"Bucket": self._bucket, "Key": self._prefix + content.key})
            elif isinstance(content, bytes):
                s3.put_object(**place, Body=content)
            else:
                with reading(content) as file:
                    s3.put_object(**place, Body=file)

        def put(s3: "S3Client") -> None:
            try:
                send(s3)
            except s3.exceptions.NoSuchBucket:
                self._create_bucket(s3)
                send(s3)

        await self._call(put)

    async def get(self, key: str) -> bytes:
        return await self._call(lambda s3: self._open(s3, key)["Body"].read())

    async def save(self, key: str, file: IO[bytes]) -> None:
        await self._call(lambda s3: shutil.copyfileobj(self._open(s3, key)["Body"], file, CHUNK_BYTES))
        file.flush()

    async def stream(self, key: str) -> tuple[int, AsyncIterator[bytes]]:
        """The size, and the content piece by piece."""
        found = await self._call(lambda s3: self._open(s3, key))

        async def pieces() -> AsyncIterator[bytes]:
            with closing(found["Body"]) as body:
                while piece := await self._call(lambda _: body.read(CHUNK_BYTES)):
                    yield piece

        return found["ContentLength"], pieces()

    async def delete(self, *keys: str) -> None:
        """A key that does not exist is no error."""

        def delete(s3: "S3Client") -> None:
            for key in keys:
                with suppress(s3.exceptions.NoSuchBucket):
                    s3.delete_object(Bucket=self._bucket, Key=self._prefix + key)

        await self._call(delete)

    async def written(self, prefix: str = "") -> dict[str, datetime]:
        """The keys that begin with `prefix`, and when each was written."""

        def written(s3: "S3Client") -> dict[str, datetime]:
            pages = s3.get_paginator("list_objects_v2").paginate(Bucket=self._bucket, Prefix=self._prefix + prefix)
            try:
                items = [item for page in pages for item in page.get("Contents", [])]
            except s3.exceptions.NoSuchBucket:
                return {}
            return {item["Key"].removeprefix(self._prefix): item["LastModified"] for item in items}

        return await self._call(written)

    def _open(self, s3: "S3Client", key: str) -> "GetObjectOutputTypeDef":
        try:
            return s3.get_object(Bucket=self._bucket, Key=self._prefix + key)
        except (s3.exceptions.NoSuchKey, s3.exceptions.NoSuchBucket):
            raise NotFound(
                "The stored file is gone. Upload it again.", es="El archivo guardado ya no existe. Vuelve a subirlo."
            ) from None

    def _create_bucket(self, s3: "S3Client") -> None:
        region = self._settings.s3_region
        with suppress(s3.exceptions.BucketAlreadyOwnedByYou, s3.exceptions.BucketAlreadyExists):
            if region == "us-east-1":
                s3.create_bucket(Bucket=self._bucket)
            else:
                s3.create_bucket(Bucket=self._bucket, CreateBucketConfiguration={"LocationConstraint": region})  # type: ignore[typeddict-item]

    async def _call(self, operation: Callable[["S3Client"], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(_threads, self._run, operation)

    def _run(self, operation: Callable[["S3Client"], T]) -> T:
        from botocore.exceptions import BotoCoreError, ClientError

        settings = self._settings
        secret = settings.s3_secret_key.get_secret_value() if settings.s3_secret_key else None
        try:
            with _connecting:
                s3 = _connect(settings.s3_url, settings.s3_region, settings.s3_access_key, secret)
            return operation(s3)
        except (BotoCoreError, ClientError) as error:
            raise Unavailable(
                "The file store did not answer. Try again; `relevo doctor` shows what is wrong.",
                es="El almacén de archivos no respondió. Inténtalo de nuevo; `relevo doctor` indica qué falla.",
            ) from error
