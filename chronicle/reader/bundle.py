"""What was fitted on top of a base model: a network of adapters and heads, and a card that describes it."""

import os
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from chronicle import fitted
from chronicle.errors import ReaderError
from chronicle.reader.protocol import Role

VARIABLE = "CHRONICLE_READER"
CARD, NETWORK = "reader.json", "reader.onnx"
SHIPPED = fitted.FOLDER / "reader"


@dataclass(frozen=True)
class Base:
    repository: str
    revision: str
    files: dict[str, str]
    """The SHA-256 of each, by name."""


@dataclass(frozen=True)
class Card:
    base: Base
    countries: list[str]
    """The codes of the network's country scores, in order."""
    calibration: dict[Role, tuple[float, float]]
    """The slope and the intercept that turn the network's log odds for a mark into true ones."""
    temperatures: dict[str, float]
    """What the scores of the genres and of the relations are divided by."""


@dataclass(frozen=True)
class Bundle:
    card: Card
    network: bytes
    version: str


def named_folder() -> Path | None:
    name = os.environ.get(VARIABLE, "").strip()
    return Path(name).expanduser() if name else None


def bundle() -> Bundle:
    """Chronicle's own, unless the named folder has one that its owner fitted."""
    folder = named_folder()
    return read_bundle(folder if folder and (folder / CARD).exists() else SHIPPED)


@cache
def read_bundle(folder: Path) -> Bundle:
    try:
        card, network = (folder / CARD).read_bytes(), (folder / NETWORK).read_bytes()
        return Bundle(TypeAdapter(Card).validate_json(card), network, sha256(card + network).hexdigest()[:20])
    except (OSError, ValidationError) as error:
        raise ReaderError(
            f"The reader's {CARD} or {NETWORK} in {folder} is missing or damaged. Fit or install it again."
        ) from error
