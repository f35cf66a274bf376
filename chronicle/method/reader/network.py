"""Run the fitted networks on ONNX Runtime, and turn its scores into readings."""

import json
import os
from bisect import bisect
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import chain, groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit, logsumexp, softmax

from chronicle.core.errors import ReaderError
from chronicle.core.process import release_memory, side_by_side, threads
from chronicle.method.embeddings.words import Matrix
from chronicle.method.reader import (
    GENRES,
    ROLES,
    Judgements,
    Mark,
    Pair,
    Reading,
    Relation,
    as_bytes,
    from_bytes,
)
from chronicle.method.reader.bundle import (
    JUDGE,
    NETWORK,
    SKIMMER,
    TOKENIZER,
    WEIGHTS,
    Bundle,
    base_files,
    bundle,
    named_folder,
)

MOST_TOKENS = 128
DAY_STEPS = (-1, 0, 1, 2, 4, 8, 22)
ALONE, FIRST, SECOND = 0, 1, 2
PARTS = SECOND + len(DAY_STEPS) + 1


class Tokens(NamedTuple):
    ids: list[int]
    parts: list[int]
    """Which line each belongs to. A pair's second line also says how many days later it came."""
    shared: list[int]
    """Whether the pair's other line has it too. A small network is slow to learn that by itself."""
    offsets: list[tuple[int, int]]


class Tokenizer:
    def __init__(self, path: Path) -> None:
        os.environ["TOKENIZERS_PARALLELISM"] = "false"
        import tokenizers

        self._tokenizer = tokenizers.Tokenizer.from_file(str(path))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MOST_TOKENS)

    def of_line(self, line: str) -> Tokens:
        found = self._tokenizer.encode(line)
        return Tokens(found.ids, [ALONE] * len(found), [0] * len(found), found.offsets)

    def of_lines(self, lines: Sequence[str]) -> list[Tokens]:
        """With their ids alone."""
        return [Tokens(self._tokenizer.encode_batch_fast([line])[0].ids, [], [], []) for line in lines]

    def of_pair(self, pair: Pair) -> Tokens:
        found = self._tokenizer.encode(pair.line, pair.other)
        words, sides = [each.strip("▁").lower() for each in found.tokens], found.sequence_ids
        first, second = ({w for w, at in zip(words, sides, strict=True) if at == side} for side in (0, 1))
        later, both = SECOND + bisect(DAY_STEPS, pair.days), first & second
        parts = [later if side == 1 else FIRST for side in sides]
        return Tokens(found.ids, parts, [int(word in both) for word in words], found.offsets)


TABLE = "embeddings.word_embeddings.weight"
"""Four fifths of the base. Its rows are read from the file as they are needed."""
UNUSED = (TABLE, "embeddings.position_ids", "pooler.")
TOKENS_AT_ONCE = 512
LEAST_SHARE = 0.2
"""A token whose role is less likely than this starts no mark."""
COUNTRIES, DIGITS = 3, 3
SKIMMED_AT_ONCE = 4096
Scores = NDArray[np.float32]


class Network:
    """Nothing is loaded until there is something to read."""

    def __init__(self, bundle: Bundle, files: Mapping[str, Path]) -> None:
        self._bundle, self._card, self._files = bundle, bundle.card, files
        self._sessions: dict[str, Any] = {}

    def read(self, lines: Sequence[str]) -> list[Reading]:
        tokens = [self._tokenizer.of_line(line) for line in lines]
        found = {
            at: Reading(
                dict(zip(GENRES, self._shares(genres, "genres"), strict=True)),
                tuple(self._marks(lines[at], tokens[at], roles, countries)),
            )
            for at, (roles, countries, genres) in self._scores(
                NETWORK, tokens, ["roles", "countries", "genres"]
            )
        }
        return [found[at] for at in range(len(lines))]

    def relate(self, pairs: Sequence[Pair]) -> list[Relation]:
        found = dict(self._scores(NETWORK, [self._tokenizer.of_pair(pair) for pair in pairs], ["relations"]))
        return [Relation(*self._shares(found[at][0], "relations")) for at in range(len(pairs))]

    def judge(self, lines: Sequence[str]) -> Judgements:
        return _judgements(*self._stacked(JUDGE, lines, ["kinds", "scores"], gate=1))

    def skim(self, lines: Sequence[str]) -> Judgements:
        return _judgements(*self._stacked(SKIMMER, lines, ["kinds", "scores"]))

    def meanings(self, lines: Sequence[str]) -> Matrix:
        """The base's own."""
        return self._stacked(JUDGE, lines, ["meanings"], gate=0)[0]

    def questions(self, phrases: Sequence[str]) -> Matrix:
        """The judge reads them without its adapters."""
        return self._stacked(JUDGE, phrases, ["questions"], gate=0)[0]

    def _stacked(self, name: str, lines: Sequence[str], heads: list[str], gate: int = 0) -> list[Scores]:
        distinct = list(dict.fromkeys(lines or [""]))
        scores = self._scores(name, self._tokenizer.of_lines(distinct), heads, gate)
        found = {distinct[at]: each for at, each in scores}
        return [np.array(each)[: len(lines)] for each in zip(*map(found.get, lines or [""]), strict=True)]

    def _shares(self, scores: Scores, head: str) -> list[float]:
        return [round(each, DIGITS) for each in softmax(scores / self._card.temperatures[head]).tolist()]

    def _marks(self, line: str, tokens: Tokens, roles: Scores, countries: Scores) -> Iterator[Mark]:
        shares = softmax(roles.astype(float), axis=1)[:, 1:]
        is_marked = (shares.max(axis=1) >= LEAST_SHARE) & (np.diff(tokens.offsets)[:, 0] > 0)
        best = np.where(is_marked, shares.argmax(axis=1), -1).tolist()
        for number, run in groupby(range(len(best)), best.__getitem__):
            own, role = list(run), ROLES[number]
            start, end = tokens.offsets[own[0]][0], tokens.offsets[own[-1]][1]
            if number < 0 or not (words := line[start:end].lstrip()):
                continue
            slope, intercept = self._card.calibration[role]
            odds = logit(np.clip(shares[own, number].mean(), 1e-4, 1 - 1e-4))
            probability = round(float(expit(slope * odds + intercept)), DIGITS)
            likely = self._likeliest(countries[own].mean(axis=0)) if role == "scene" else {}
            yield Mark(role, end - len(words), end, probability, likely)

    def _likeliest(self, scores: Scores) -> dict[str, float]:
        shares = softmax(scores)
        best = np.argsort(-shares, kind="stable")[:COUNTRIES]
        return {self._card.countries[at]: round(float(shares[at]), DIGITS) for at in best}

    def _scores(
        self, name: str, texts: Sequence[Tokens], heads: list[str], gate: int = 0
    ) -> Iterator[tuple[int, Sequence[Scores]]]:
        """Only texts of one length go together. Padding would make a result depend on its batch."""
        batches, most = [], SKIMMED_AT_ONCE if name == SKIMMER else TOKENS_AT_ONCE
        lengths = [len(each.ids) for each in texts]
        for length, alike in groupby(sorted(range(len(texts)), key=lengths.__getitem__), lengths.__getitem__):
            places, size = list(alike), most // length
            batches += [places[start : start + size] for start in range(0, len(places), size)]
        if not batches:
            return
        used = np.unique(np.fromiter(chain.from_iterable(each.ids for each in texts), np.int64))
        session, rows = self._session(name), self._rows(used)

        def run(places: list[int]) -> list[Scores]:
            ids, parts, shared = (
                np.array([texts[at][field] for at in places], np.int64) for field in range(3)
            )
            given = {
                "words": rows[np.searchsorted(used, ids)],
                "parts": parts,
                "shared": shared,
                "gate": np.array([gate], np.float32),
            }
            return list(session.run(heads, {each.name: given[each.name] for each in session.get_inputs()}))

        for places, scores in zip(batches, side_by_side(run, batches, threads()), strict=True):
            yield from zip(places, zip(*scores, strict=True), strict=True)

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return Tokenizer(self._files[TOKENIZER])

    def _rows(self, ids: NDArray[np.int64]) -> Scores:
        """Of the base's table. safetensors would copy it whole, and a mapped file holds most of it."""
        with self._files[WEIGHTS].open("rb") as file:
            start, size = self._layout
            rows = b"".join(os.pread(file.fileno(), size, start + size * each) for each in ids.tolist())
        return np.frombuffer(rows, np.float32).reshape(len(ids), -1)

    @cached_property
    def _layout(self) -> tuple[int, int]:
        """Where the table begins in the file, and the bytes of a row."""
        with self._files[WEIGHTS].open("rb") as file:
            own = json.loads(file.read(int.from_bytes(file.read(8), "little")))[TABLE]
            return file.tell() + own["data_offsets"][0], 4 * own["shape"][1]

    def _session(self, name: str) -> Any:
        """A network names the base's weights that it needs. The skimmer needs none."""
        if name in self._sessions:
            return self._sessions[name]
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from safetensors import safe_open

        weights: Any = safe_open(self._files[WEIGHTS], "numpy")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # Batches run side by side, which wastes less.
        names = [each for each in sorted(weights.keys()) if name != SKIMMER and not each.startswith(UNUSED)]
        arrays = [weights.get_tensor(each) for each in names]
        options.add_external_initializers(names, list(map(onnxruntime.OrtValue.ortvalue_from_numpy, arrays)))
        try:
            session = onnxruntime.InferenceSession(
                self._bundle.networks[name], options, ["CPUExecutionProvider"]
            )
        except Exception as error:  # The library has no narrower class.
            raise ReaderError(f"The reader's {name} is damaged ({error}). Install it again.") from error
        del arrays, options
        release_memory()  # Adding up the weights leaves over 300 MB behind.
        return self._sessions.setdefault(name, session)


def _judgements(kinds: Scores, scores: Scores) -> Judgements:
    """Rounded as they are stored, so that a fresh answer is the same as a kept one."""
    fit, rough, indirect, none = scores[:, :4].T.astype(float)
    printable = fit - logsumexp([rough, indirect, none], axis=0)
    direct = np.logaddexp(fit, rough) - np.logaddexp(indirect, none)
    rounded = (each.round(2) for each in (printable, direct, scores[:, 4].astype(float)))
    return Judgements(from_bytes(as_bytes(kinds)), *rounded)


def network() -> Network:
    """Fetches the base if need be. A process checks its files once."""
    return _network(named_folder())


@cache
def _network(folder: Path | None) -> Network:
    return Network(own := bundle(), base_files(own.card.base))
