"""Which files a user's paths mean, and their bytes, unpacked within limits.

Openers such as fsspec's set no limit on how far a file unpacks, so the decompressors are called directly.
"""

import bz2
import gzip
import io
import lzma
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, BinaryIO, cast

import pyzstd

from chronicle.core.errors import InputError

COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst", ".zip")

# Hidden files, editors' locks and backups, unfinished downloads, and what file managers leave behind.
_CLUTTER = re.compile(
    r"(\.|~\$).*|.*(~|\.lock|\.tmp|\.part|\.crdownload)|thumbs\.db|desktop\.ini|__macosx", re.IGNORECASE
)

MAX_EXPANSION = 200
"""News compresses about four times, and the most repetitive export about fifty."""
FREE_EXPANSION_BYTES = 128_000_000
MAX_DOCUMENT_BYTES = 50_000_000
"""For what must be held whole: a feed, a page, a list."""

_DAMAGE = (EOFError, OSError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, pyzstd.ZstdError)
_CHUNK = 1 << 16


def find_files(paths: Iterable[Path]) -> list[Path]:
    """The files named, and those anywhere inside the folders named: sorted, and each once."""
    seen: set[Path] = set()

    def walk(path: Path) -> Iterator[Path]:
        if not path.exists():
            raise InputError(f"{path} does not exist. Check the path.")
        if (target := path.resolve()) in seen:
            return
        seen.add(target)
        if not path.is_dir():
            yield path
            return
        for child in sorted(path.iterdir()):
            if not (_CLUTTER.fullmatch(child.name) or _belongs_to_a_page(child)):
                yield from walk(child)

    try:
        return sorted(file for path in sorted(paths) for file in walk(path))
    except OSError as error:
        raise unreadable(error.filename, error) from error


def unpacked(path: Path) -> Path:
    """The file's name without its compression: `war.csv` for `war.csv.gz`."""
    return path.with_suffix("") if path.suffix.lower() in COMPRESSIONS else path


def inner_suffix(path: Path) -> str:
    """The suffix that tells the format: `.csv` for `war.csv.gz`, and for a zip file that holds `war.csv`."""
    if path.suffix.lower() == ".zip":
        with suppress(*_DAMAGE), path.open("rb") as file, zipfile.ZipFile(file) as archive:
            return Path(_only_member(path, archive)).suffix.lower()
    return unpacked(path).suffix.lower()


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    with ExitStack() as stack:
        try:
            file = stack.enter_context(path.open("rb"))
        except OSError as error:
            raise unreadable(path, error) from error
        if unpacked(path) == path:
            yield file
            return
        _refuse_a_bomb(path, file)
        stream = stack.enter_context(_decompressed(path, file))
        yield io.BufferedReader(_Unpacking(path, file, stream), _CHUNK)


@contextmanager
def open_seekable(path: Path) -> Iterator[IO[bytes]]:
    """For formats that keep their index at the end."""
    with open_bytes(path) as stream:
        if stream.seekable():
            yield stream
            return
        with TemporaryFile() as copy:
            shutil.copyfileobj(stream, copy)
            copy.seek(0)
            yield copy


def read_start(path: Path, size: int) -> bytes:
    """As many of the first bytes as can be had. Damage after them is for the file's parser to report."""
    start = bytearray()
    with open_bytes(path) as stream:
        try:
            while len(start) < size and (data := stream.read1(size - len(start))):  # type: ignore[attr-defined]
                start += data
        except InputError:
            if not start:
                raise
    return bytes(start)


def read_document(path: Path) -> bytes:
    with open_bytes(path) as stream:
        data = stream.read(MAX_DOCUMENT_BYTES + 1)
    if len(data) > MAX_DOCUMENT_BYTES:
        raise InputError(f"{path} is larger than {MAX_DOCUMENT_BYTES:,} bytes. Split it into several files.")
    return data


def check_expansion(path: Path, packed_bytes: int, unpacked_bytes: int) -> None:
    if unpacked_bytes > FREE_EXPANSION_BYTES + MAX_EXPANSION * packed_bytes:
        raise InputError(
            f"{path} unpacks to more than {MAX_EXPANSION} times its size, which news does not. "
            "If you trust it, unpack it yourself, or save it as CSV."
        )


def unreadable(path: Path, error: OSError) -> InputError:
    return InputError(f"{path} cannot be read: {error.strerror}. Check the path and its permissions.")


def unsupported(path: Path, kind: str, suffixes: Iterable[str]) -> InputError:
    """`kind` says what the file was meant to be."""
    is_sheet = unpacked(path).suffix.lower() in (".xls", ".xlsb", ".numbers")
    remedy = "Save it as .xlsx or .csv." if is_sheet else "Convert the file, or move it away."
    return InputError(
        f"{path} is not a supported type of {kind}. The supported types are {', '.join(suffixes)}, "
        f"each also compressed ({', '.join(COMPRESSIONS)}). {remedy}"
    )


def _belongs_to_a_page(path: Path) -> bool:
    """A browser saves the pictures and scripts of `story.html` in `story_files/`."""
    page = path.name.removesuffix("_files")
    return page != path.name and any(path.with_name(page + suffix).exists() for suffix in (".html", ".htm"))


class _Unpacking(io.RawIOBase):
    """Damage is an `InputError` at once, since some parsers would take an `EOFError` for a clean end."""

    def __init__(self, path: Path, file: IO[bytes], stream: Any) -> None:
        self._path, self._file, self._stream, self._size = path, file, stream, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self._stream.read1(len(buffer))
        except _DAMAGE as error:
            raise _damaged(self._path, error) from error
        self._size += len(data)
        check_expansion(self._path, self._file.tell(), self._size)
        buffer[: len(data)] = data
        return len(data)


def _refuse_a_bomb(path: Path, file: IO[bytes]) -> None:
    """Unpacking alone is far quicker than parsing what comes out. Damage is reported where it is reached."""
    size = 0
    with suppress(*_DAMAGE), _decompressed(path, file) as stream:
        while (data := stream.read(1 << 20)) and (
            size := size + len(data)
        ) > MAX_EXPANSION * file.tell() / 50:
            check_expansion(path, file.tell(), size)
    file.seek(0)


def _decompressed(path: Path, file: IO[bytes]) -> Any:
    match path.suffix.lower():
        case ".gz":
            return gzip.GzipFile(fileobj=file)
        case ".bz2":
            return bz2.BZ2File(file)
        case ".xz":
            return lzma.LZMAFile(file)
        case ".zst":
            # Dumps are commonly packed with the largest window.
            return pyzstd.ZstdFile(cast(BinaryIO, file), level_or_option={pyzstd.DParameter.windowLogMax: 31})
        case _:
            try:
                archive = zipfile.ZipFile(file)
                return archive.open(_only_member(path, archive))
            except (*_DAMAGE, RuntimeError) as error:  # Which is what a password gives.
                raise _damaged(path, error) from error


def _only_member(path: Path, archive: zipfile.ZipFile) -> str:
    names = [name for name in archive.namelist() if name[-1:] != "/" and not Path(name).name.startswith(".")]
    if len(names) != 1:
        raise InputError(f"{path} holds {len(names)} files, not one. Unpack it, and name the folder.")
    return names[0]


def _damaged(path: Path, error: Exception) -> InputError:
    return InputError(
        f"{path} is cut short, damaged or not a {path.suffix} file ({error}). Copy or download it again."
    )
