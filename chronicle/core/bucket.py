"""S3-compatible storage. A fault of the service must never pass for a missing or damaged file."""

import errno
import io
from collections.abc import Iterator
from contextlib import contextmanager
from mimetypes import guess_type
from typing import Any

from aiohttp import ClientError as StreamError
from botocore.exceptions import BotoCoreError, ClientError, HTTPClientError, IncompleteReadError
from botocore.exceptions import ConnectionError as UnreachableError
from s3fs import S3FileSystem
from s3fs.utils import FileExpired
from upath import UPath

from chronicle.core.errors import TransientError, WorkspaceError

BLOCK_BYTES = 8 << 20
SETTINGS = "AWS_ENDPOINT_URL, AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"
# Few tries, so that parsing a DAG does not time out. Airflow retries the task.
_CLIENT = {"retries": {"total_max_attempts": 2}}
_PASSING = UnreachableError, HTTPClientError, IncompleteReadError, StreamError, TimeoutError, FileExpired


def bucket_path(url: str) -> UPath:
    path = UPath(url)
    # Paths made from this one inherit it. Registering it for s3:// would change Airflow's own paths too.
    path._fs_cached = _Storage(
        config_kwargs=_CLIENT,
        default_block_size=BLOCK_BYTES,
        use_listings_cache=False,  # Other machines write too.
        skip_instance_cache=True,
    )
    return path


@contextmanager
def _translated(bucket: str) -> Iterator[None]:
    """Only a fault's kind is told: its text can quote an address or a key."""
    try:
        yield
    except (OSError, ValueError, BotoCoreError, ClientError, StreamError) as error:
        cause = error if isinstance(error, ClientError) else error.__cause__
        answer = cause.response if isinstance(cause, ClientError) else {}
        code = answer.get("Error", {}).get("Code") or type(error).__name__
        status = answer.get("ResponseMetadata", {}).get("HTTPStatusCode", 0)
        if isinstance(error, FileNotFoundError) and code != "NoSuchBucket":
            raise FileNotFoundError(errno.ENOENT, "No such file") from None
        if isinstance(error, _PASSING) or status >= 500 or status in (408, 412, 429):
            raise TransientError(
                f"The storage of s3://{bucket} did not answer ({code}). "
                "Check that it is running and that AWS_ENDPOINT_URL is right, then try again."
            ) from None
        raise WorkspaceError(
            f"The bucket s3://{bucket} cannot be used ({code}). "
            f"Check that it exists, and that {SETTINGS} let you list, read, write and delete in it."
        ) from None


class _Storage(S3FileSystem):  # type: ignore[misc]
    retries = 2

    async def _call_s3(self, method: str, *defaults: Any, **request: Any) -> Any:
        with _translated(request.get("Bucket", "")):
            return await super()._call_s3(method, *defaults, **request)

    async def _isfile(self, path: str) -> bool:
        """The inherited one takes any fault for a no."""
        return bool(await self._exists(path) and (await self._info(path))["type"] == "file")

    async def _expand_path(
        self, path: str | list[str], recursive: bool = False, *_: Any, **__: Any
    ) -> list[str]:
        """The inherited one, which deleting and copying use, takes "a[1].csv" for a pattern."""
        keys = [self._strip_protocol(each) for each in ([path] if isinstance(path, str) else path)]
        return sorted({*keys, *[each for key in keys if recursive for each in await self._find(key)]})

    def open(self, path: str, mode: str = "rb", **options: Any) -> Any:
        if mode == "rb":
            return io.BufferedReader(_Download(super().open(path, mode, **options)))
        if mode == "wb":  # So that a browser can be served the site from the bucket.
            kind = guess_type(path)[0] or "application/octet-stream"
            options["ContentType"] = f"{kind}; charset=utf-8" if kind.startswith("text/") else kind
        return super().open(path, mode, **options)


class _Download(io.RawIOBase):
    """A connection can also break after its request has been answered."""

    def __init__(self, file: Any) -> None:
        self._file = file

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        try:
            return int(self._file.seek(offset, whence))
        except ValueError as error:  # Readers of archives expect what a file on a disk raises.
            raise OSError(errno.EINVAL, str(error)) from None

    def readinto(self, buffer: Any) -> int:
        with _translated(self._file.bucket):
            return int(self._file.readinto(buffer))
