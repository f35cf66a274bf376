"""The reader's base model: from its hub, once, or from a folder that the user names."""

import os
import shutil
from hashlib import file_digest
from pathlib import Path
from tempfile import TemporaryDirectory

from chronicle.errors import ReaderError
from chronicle.reader.bundle import VARIABLE, Base, named_folder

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
