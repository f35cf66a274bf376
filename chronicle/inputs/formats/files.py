"""Which files a user's paths mean, and their bytes and text, in bounded memory.

Openers such as fsspec's set no limit on how far a file unpacks, so the decompressors are called directly.
"""

import bz2
import gzip
import io
import json
import lzma
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, BinaryIO, TextIO, cast

import pyzstd

from chronicle.core.errors import InputError
from chronicle.core.settings import InputSettings
from chronicle.core.text import without_junk
from chronicle.inputs.formats import MAX_RECORD_CHARS, MAX_SKIPPED_CHARS, Note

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


UNDECODABLE = "not text in the file's encoding"
SAMPLE_BYTES = 8_000_000
WESTERN_WEIGHT = 1.2
"""In a few words the code pages score much alike, and Windows-1252 is by far the commonest."""
MOST_DAMAGE = 0.9

_REMEDY = (
    'save it as UTF-8 (in Excel, "CSV UTF-8"), or name its encoding under [input] in chronicle.toml, '
    'as in encoding = "cp1251"'
)
_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")

Line = tuple[int, str]


def read_lines(path: Path, encoding: str) -> Iterator[Line]:
    """Numbered lines with their ends. A line over `MAX_RECORD_CHARS` is cut, but stays over the limit."""
    with open_text(path, encoding) as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_RECORD_CHARS + 1), ""), start=1):
            if len(line) <= MAX_RECORD_CHARS:
                # Files joined end to end have a byte-order mark at each seam.
                yield number, line.lstrip("\ufeff")
            elif line.endswith("\n") or _skip_rest_of_line(file):
                yield number, line
            else:
                raise InputError(
                    f"{path}: line {number} runs past {MAX_SKIPPED_CHARS:,} characters. "
                    "Write one record per line."
                )


def read_text(path: Path, settings: InputSettings, most: int = MAX_RECORD_CHARS) -> tuple[str, list[Note]]:
    """For a file that is held whole."""
    encoding, notes = text_encoding(path, settings)
    with open_text(path, encoding) as file:
        text = file.read(most + 1)
    if len(text) > most:
        raise InputError(f"{path} is a list of over {most:,} characters. Shorten it, or use CSV.")
    if found := _ESCAPED_BYTE.search(text):
        line = text.count("\n", 0, found.start()) + 1
        raise InputError(f"{path} is not {encoding} text throughout: see line {line}. Save it as UTF-8.")
    # A no-break space after a bullet would hide it.
    return without_junk(text).replace("\xa0", " "), notes


@contextmanager
def open_text(path: Path, encoding: str) -> Iterator[TextIO]:
    """Bytes that the encoding lacks are marked, so that they cost only their record: see `is_undecodable`."""
    with open_bytes(path) as stream:
        try:
            yield io.TextIOWrapper(stream, encoding, errors="surrogateescape")
        except UnicodeError as error:
            raise InputError(f"{path} is not {encoding} text throughout. To read it, {_REMEDY}.") from error


def text_encoding(path: Path, settings: InputSettings) -> tuple[str, list[Note]]:
    """Unicode, or else the encoding in the settings, or else the likeliest, which comes with a note."""
    import chardet

    sample = read_start(path, SAMPLE_BYTES + 1)
    guesses = chardet.detect_all(
        sample, max_bytes=SAMPLE_BYTES, encoding_era=chardet.EncodingEra.MODERN_WEB, ignore_threshold=True
    )
    best = max(guesses, key=lambda e: e["confidence"] * WESTERN_WEIGHT ** (e["encoding"] == "Windows-1252"))
    if (found := best["encoding"] or "").lower().startswith("utf"):
        return found, []
    if _is_mostly_utf8(sample):
        return "utf-8", []
    if settings.encoding:
        return settings.encoding, []
    if not found:
        raise InputError(f"{path} is not text in any usual encoding. To read it, {_REMEDY}.")
    return found, [Note(f"It was read as {found}. If its letters look wrong, {_REMEDY}.")]


def json_encoding(path: Path) -> str:
    """JSON is Unicode by definition, so an encoding set for a spreadsheet must not garble it."""
    return json.detect_encoding(read_start(path, 4))


def is_undecodable(text: str) -> bool:
    return not text.isascii() and bool(_ESCAPED_BYTE.search(text))


def _is_mostly_utf8(sample: bytes) -> bool:
    """chardet rules UTF-8 out at one stray byte, which would garble every other line of the file."""
    lines = [line for line in sample.decode(errors="surrogateescape").split("\n") if not line.isascii()]
    return sum(map(is_undecodable, lines)) <= MOST_DAMAGE * len(lines)


def _skip_rest_of_line(file: TextIO) -> bool:
    """Whether the line ended before it was time to give up."""
    for _ in range(1, MAX_SKIPPED_CHARS // MAX_RECORD_CHARS):
        piece = file.readline(MAX_RECORD_CHARS)
        if not piece or piece.endswith("\n"):
            return True
    return False
