"""A pretrained sentence model, run by onnxruntime. It is optional, and fetched only when it is named."""

import os
from collections.abc import Sequence
from functools import cache, cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np

from chronicle.core.errors import WorkspaceError
from chronicle.core.process import threads
from chronicle.method.embeddings.words import Matrix, unit

VARIABLE = "CHRONICLE_ENCODER"
PINNED, REVISION = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
ITS_NAMES = {"minilm", "all-minilm-l6-v2", "sentence-transformers/all-minilm-l6-v2", PINNED.lower()}
NETWORKS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
"""The first that a model has is used."""
TOKENS, AT_ONCE = 48, 32


class EncoderError(WorkspaceError):
    """It cannot be fetched, or is damaged."""


class SentenceModel:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._network = next((folder / name for name in NETWORKS if (folder / name).is_file()), None)
        self._words = folder / "tokenizer.json"
        if not self._network or not self._words.is_file():
            raise EncoderError(f"{folder} is no encoder. It must hold tokenizer.json and {NETWORKS[2]}.")

    @cached_property
    def space(self) -> str:
        """Names its vectors, wherever its files lie."""
        assert self._network
        return sha256(self._network.read_bytes()).hexdigest()[:20]

    def encode(self, texts: Sequence[str]) -> Matrix:
        """There is at least one. Those of one length go together, as padding costs as much as words."""
        tokenizer, session = self._loaded
        order, wanted = np.argsort([len(each) for each in texts], kind="stable"), session.get_inputs()
        parts = []
        for start in range(0, len(texts), AT_ONCE):
            found = tokenizer.encode_batch([texts[at] for at in order[start : start + AT_ONCE]])
            ids, mask = np.array([[each.ids, each.attention_mask] for each in found], np.int64).swapaxes(0, 1)
            given = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
            states = session.run(None, {each.name: given[each.name] for each in wanted})[0]
            parts.append(unit((states * mask[:, :, None]).sum(axis=1).astype(np.float32)))
        return np.vstack(parts)[np.argsort(order)]

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads()
        options.add_session_config_entry(
            "session.intra_op.allow_spinning", "0"
        )  # Other tasks need the cores.
        try:
            tokenizer = Tokenizer.from_file(str(self._words))
            session = onnxruntime.InferenceSession(str(self._network), options, ["CPUExecutionProvider"])
        except Exception as error:  # Neither library has a narrower class.
            raise EncoderError(f"The encoder in {self.folder} is damaged: {error}") from error
        tokenizer.enable_padding()
        tokenizer.enable_truncation(TOKENS)
        return tokenizer, session


def is_chosen(setting: str) -> bool:
    return (os.environ.get(VARIABLE, "").strip() or setting).lower() != "none"


def chosen_model(setting: str, root: Path) -> SentenceModel:
    """The environment comes before the setting, whose folder is relative to the workspace."""
    given = os.environ.get(VARIABLE, "").strip()
    name = given or setting
    folder = Path(name).expanduser()
    return _model(name, folder if given or folder.is_absolute() else root / name)


@cache
def _model(name: str, folder: Path) -> SentenceModel:
    os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
    return SentenceModel(folder if folder.is_dir() else _fetched(name))


def _fetched(name: str) -> Path:
    """A model that is there already is never asked after."""
    from huggingface_hub import hf_hub_download, list_repo_files, try_to_load_from_cache

    repository, revision = (PINNED, REVISION) if name.lower() in ITS_NAMES else (name, None)
    try:
        there = (try_to_load_from_cache(repository, each, revision=revision) for each in NETWORKS)
        words = try_to_load_from_cache(repository, "tokenizer.json", revision=revision)
        if not isinstance(words, str) or not any(isinstance(each, str) for each in there):
            files = NETWORKS if revision else list_repo_files(repository)
            for network in [each for each in NETWORKS if each in files][:1]:
                hf_hub_download(repository, network, revision=revision)
            words = hf_hub_download(repository, "tokenizer.json", revision=revision)
    except Exception as error:  # The hub's errors are of three libraries.
        raise EncoderError(
            f"The encoder {name!r} is no folder, and could not be fetched from Hugging Face "
            f"({type(error).__name__}). Name {PINNED} or a model's folder, or set {VARIABLE}=none."
        ) from error
    return Path(words).parent
