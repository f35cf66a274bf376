"""The reader's files: the fitted networks with their card, and the base model from its hub or a folder."""

import os
import shutil
from dataclasses import dataclass
from functools import cache, cached_property
from hashlib import file_digest, sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import TypeAdapter, ValidationError

from chronicle.core.errors import ReaderError
from chronicle.method import fitted
from chronicle.method.reader import Role

VARIABLE = "CHRONICLE_READER"
CARD, NETWORK, JUDGE, SKIMMER = "reader.json", "reader.onnx", "judge.onnx", "skimmer.onnx"
RANKING = "ranking.json"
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
    networks: dict[str, bytes]
    """By the names of their files."""

    @cached_property
    def versions(self) -> dict[str, str]:
        """Of each network's answers. Only those of the facts depend on the card."""
        card = TypeAdapter(Card).dump_json(self.card) + b"\n"
        return {
            name: sha256(card * (name == NETWORK) + each).hexdigest()[:20]
            for name, each in self.networks.items()
        }


def named_folder() -> Path | None:
    name = os.environ.get(VARIABLE, "").strip()
    return Path(name).expanduser() if name else None


def bundle() -> Bundle:
    """Chronicle's own, unless the named folder has one that its owner fitted."""
    folder = named_folder()
    return read_bundle(folder if folder and (folder / CARD).exists() else SHIPPED)


def weights() -> fitted.Weights:
    """Chronicle's own, unless the named folder has others."""
    folder = named_folder()
    return _read_weights((folder if folder and (folder / RANKING).exists() else SHIPPED) / RANKING)


@cache
def _read_weights(path: Path) -> fitted.Weights:
    try:
        return TypeAdapter(fitted.Weights).validate_json(path.read_bytes())
    except (OSError, ValidationError) as error:
        raise ReaderError(f"{path} is missing or damaged. Fit or install it again.") from error


@cache
def read_bundle(folder: Path) -> Bundle:
    try:
        networks = {name: (folder / name).read_bytes() for name in (NETWORK, JUDGE, SKIMMER)}
        return Bundle(TypeAdapter(Card).validate_json((folder / CARD).read_bytes()), networks)
    except (OSError, ValidationError) as error:
        raise ReaderError(
            f"{CARD} or a network of the reader in {folder} is missing or damaged. Fit or install it again."
        ) from error


WEIGHTS, TOKENIZER = "model.safetensors", "tokenizer.json"


def base_files(base: Base) -> dict[str, Path]:
    """Each is whole. With a named folder, nothing is downloaded."""
    if not (folder := named_folder()):
        return {name: _downloaded(base, name) for name in base.files}
    for name, digest in base.files.items():
        if not _is_whole(folder / name, digest):
            raise ReaderError(
                f"{VARIABLE} names {folder}, whose {name} is missing or damaged. "
                f"Run `chronicle reader fetch {folder}`, or unset {VARIABLE}."
            )
    return {name: folder / name for name in base.files}


def fetch(base: Base, folder: Path) -> None:
    """A file appears whole or not at all, so several may fetch at once."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, digest in base.files.items():
            if not _is_whole(folder / name, digest):
                with TemporaryDirectory(dir=folder) as drafts:
                    shutil.copyfile(_downloaded(base, name), Path(drafts, name)).replace(folder / name)
    except OSError as error:
        raise ReaderError(f"Cannot write in {folder} ({error.strerror}). Name another folder.") from error


def _downloaded(base: Base, name: str) -> Path:
    """The hub's client locks its cache and shows progress. Of a pinned file that it has, it asks nothing."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download

    cause = "it arrived damaged"
    try:
        for anew in (False, True):
            path = hf_hub_download(base.repository, name, revision=base.revision, force_download=anew)
            if _is_whole(Path(path), base.files[name]):
                return Path(path)
    except Exception as error:  # The hub's errors are of three libraries.
        cause = error.strerror if isinstance(error, OSError) and error.strerror else type(error).__name__
    raise ReaderError(
        f"The reader's base model, {base.repository}, could not be downloaded from huggingface.co ({cause}). "
        "Try again with a connection. Or run `chronicle reader fetch DIR` on a machine that has one, "
        f'copy DIR here and name it in {VARIABLE}. Or set preset = "paper", which states no facts.'
    )


def _is_whole(path: Path, digest: str) -> bool:
    try:
        with path.open("rb") as file:
            return file_digest(file, "sha256").hexdigest() == digest
    except OSError:
        return False
