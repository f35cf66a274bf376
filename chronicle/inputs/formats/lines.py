"""The text of a file, in bounded memory."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from chronicle.core.errors import InputError
from chronicle.core.settings import InputSettings
from chronicle.core.text import without_junk
from chronicle.inputs.formats import MAX_RECORD_CHARS, MAX_SKIPPED_CHARS, Note
from chronicle.inputs.formats.files import open_bytes, read_start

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
