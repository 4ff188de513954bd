"""Amazon S3 and its look-alikes, through boto3: Beam's listings lack ETags, and it reads 16 MiB."""

import base64
import gzip
import hashlib
import threading
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import Any
from urllib.parse import quote

import urllib3

from prosum.transforms.core.errors import UsageError
from prosum.transforms.core.files import File
from prosum.transforms.storage.backend import PARALLEL_REQUESTS, refuse_encoded

try:
    import boto3
    from botocore.config import Config
    from botocore.exceptions import BotoCoreError, ClientError
except ImportError as error:
    raise UsageError("s3:// needs the s3 extra: pip install '.[s3]' in prosum's folder") from error

_BROKEN = (BotoCoreError, OSError, urllib3.exceptions.HTTPError)
ERRORS = (*_BROKEN, ClientError, EOFError, zlib.error)
_PAUSES = [0.1, 0.5, 2.0, 8.0]  # seconds, before each new request for a body that broke off
_connecting = threading.Lock()


@cache
def _connect() -> Any:
    # Other providers refuse boto3's own checksums. All know the MD5 that `staged` sends instead.
    config = Config(
        max_pool_connections=2 * PARALLEL_REQUESTS,
        request_checksum_calculation="when_required",
        response_checksum_validation="when_required",
    )
    return boto3.Session().client("s3", config=config)


def _client() -> Any:
    with _connecting:
        return _connect()


def _object(path: str) -> dict[str, str]:
    bucket, _, key = path.removeprefix("s3://").partition("/")
    return {"Bucket": bucket, "Key": key}


def _describe(path: str, size: int, answer: dict[str, Any]) -> File:
    modified = answer["LastModified"].timestamp() if "LastModified" in answer else 0
    return File(path, size, f"{size}-{answer['ETag']}", modified)


def _is_absent(error: ClientError) -> bool:
    return error.response["Error"]["Code"] in ("404", "NoSuchKey")


def stat(path: str) -> File | None:
    if not _object(path)["Key"]:
        return None
    try:
        head = _client().head_object(**_object(path))
    except ClientError as error:
        if _is_absent(error):
            return None
        raise
    return _describe(path, head["ContentLength"], head)


def list_files(folder: str, recursive: bool) -> list[File]:
    bucket, prefix = _object(folder.rstrip("/") + "/").values()
    pages = _client().get_paginator("list_objects_v2")
    depth = {} if recursive else {"Delimiter": "/"}
    return [
        _describe(f"s3://{bucket}/{item['Key']}", item["Size"], item)
        for page in pages.paginate(Bucket=bucket, Prefix=prefix, **depth)
        for item in page.get("Contents", [])
        if not item["Key"].endswith("/")
    ]


def _download(path: str, **part: str) -> tuple[bytes, str | None]:
    """The body and its encoding. botocore repeats a request only until the headers have come."""
    pauses = list(_PAUSES)
    while True:
        answer = _client().get_object(**_object(path), **part)
        try:
            return answer["Body"].read(), answer.get("ContentEncoding")
        except _BROKEN:
            if not pauses:
                raise
            time.sleep(pauses.pop(0))


def read_bytes(path: str) -> bytes | None:
    try:
        data, encoding = _download(path)
    except ClientError as error:
        if _is_absent(error):
            return None
        raise
    return gzip.decompress(data) if encoding == "gzip" else data


def read_range(file: File, start: int, size: int) -> bytes:
    data, encoding = _download(file.path, Range=f"bytes={start}-{start + size - 1}")
    refuse_encoded(file, encoding)
    return data


def browser_url(path: str) -> str:
    """Not signed: anyone who got hold of the page could then fetch the recording."""
    return f"{_client().meta.endpoint_url.rstrip('/')}/{quote(path.removeprefix('s3://'))}"


@contextmanager
def staged(path: str, data: bytes, content_type: str) -> Iterator[Callable[[], File]]:
    upload = partial(_client().put_object, **_object(path), Body=data, ContentType=content_type)
    digest = base64.b64encode(hashlib.md5(data, usedforsecurity=False).digest()).decode()
    yield lambda: _describe(path, len(data), upload(ContentMD5=digest))


def delete(path: str) -> None:
    _client().delete_object(**_object(path))
