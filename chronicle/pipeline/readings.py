"""The workspace's reader. What it has read is kept in the store, so that nothing is read twice."""

from base64 import b64decode, b64encode
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np
from pydantic import TypeAdapter

from chronicle.core.fingerprints import fingerprint, hash_text
from chronicle.core.settings import Settings
from chronicle.method import fitted
from chronicle.method.embeddings.words import Matrix, unit
from chronicle.method.reader import Judgements, Pair, Reading, Relation, as_bytes, from_bytes
from chronicle.method.reader.bundle import JUDGE, NETWORK, SKIMMER, bundle, weights
from chronicle.method.reader.network import network
from chronicle.method.telling import NOT_JUDGED
from chronicle.pipeline.workspace import Workspace
from chronicle.store import caches
from chronicle.store.database import Database

Question = TypeVar("Question", str, Pair)
Answer = TypeVar("Answer")
AT_ONCE = 2000
"""So much is lost at most if a run is stopped."""
_READING, _RELATION = TypeAdapter(Reading), TypeAdapter(Relation)
_JUDGEMENT, _TEXT = TypeAdapter(tuple[str, float, float, float]), TypeAdapter(str)
SKIMS_KEPT = 50_000


def reader_version(workspace: Workspace, name: str) -> str:
    """Empty if that chronicle needs no reader. A saved query does, whatever the method."""
    is_needed = workspace.settings.ranking.method != "paper" or workspace.is_query(name)
    return fingerprint(bundle().versions[NETWORK], fitted.facts()) if is_needed else ""


def judge_version() -> str:
    """Of all that the ranker takes from the reader's bundle."""
    return fingerprint(bundle().versions, weights())


def skim_version(settings: Settings) -> str:
    """Empty if the stories are made without the reader, as the paper's method has them."""
    return "" if settings.ranking.method == "paper" else bundle().versions[SKIMMER]


def reader_of(workspace: Workspace) -> "StoredReader":
    return workspace.memo.get("reader", "", lambda: StoredReader(workspace.database))


def require_reader(workspace: Workspace) -> None:
    """For a run to call before it changes anything."""
    if any(reader_version(workspace, name) for name in workspace.chronicles()):
        network()


class StoredReader:
    """The model is loaded only for text that is new."""

    def __init__(self, database: Database) -> None:
        self._database, self._skims = database, dict[str, tuple[Any, ...]]()
        self._questions = lru_cache(lambda phrases: network().questions(phrases))

    def read(self, lines: Sequence[str]) -> list[Reading]:
        return self._answers(NETWORK, lines, _READING, lambda new: network().read(new))

    def relate(self, pairs: Sequence[Pair]) -> list[Relation]:
        return self._answers(NETWORK, pairs, _RELATION, lambda new: network().relate(new))

    def judge(self, lines: Sequence[str]) -> Judgements:
        def judged(new: list[str]) -> list[tuple[str, float, float, float]]:
            kinds, printable, direct, matters = vars(network().judge(new)).values()
            return list(
                zip(_packed(kinds), printable.tolist(), direct.tolist(), matters.tolist(), strict=True)
            )

        if not lines:
            return NOT_JUDGED
        packed, *scores = zip(*self._answers(JUDGE, lines, _JUDGEMENT, judged, "judgement"), strict=True)
        return Judgements(_unpacked(packed), *np.array(scores))

    def meanings(self, lines: Sequence[str]) -> Matrix:
        def read(new: list[str]) -> list[str]:
            found = network().meanings(new)
            return _packed(found / np.abs(found).max(axis=1, keepdims=True))

        return unit(_unpacked(self._answers(JUDGE, lines, _TEXT, read, "meaning")))

    def skim(self, lines: Sequence[str]) -> Judgements:
        """Quicker to work out than to fetch. Chronicles share many lines, so the latest stay in memory."""
        if not lines:
            return network().skim([])
        if len(self._skims) > SKIMS_KEPT:
            self._skims.clear()
        if new := [each for each in dict.fromkeys(lines) if each not in self._skims]:
            self._skims.update(zip(new, zip(*vars(network().skim(new)).values(), strict=True), strict=True))
        return Judgements(*map(np.array, zip(*map(self._skims.__getitem__, lines), strict=True)))

    def questions(self, phrases: Sequence[str]) -> Matrix:
        return self._questions(tuple(phrases))

    def _answers(
        self,
        name: str,
        questions: Sequence[Question],
        codec: TypeAdapter[Answer],
        answer: Callable[[list[Question]], list[Answer]],
        kind: str = "reading",
    ) -> list[Answer]:
        version = bundle().versions[name]
        keys = {each: hash_text(kind, repr(each)) for each in questions}
        known = caches.read_lines(self._database, keys.values(), version, codec)
        new = [each for each, key in keys.items() if key not in known]
        for some in (new[start : start + AT_ONCE] for start in range(0, len(new), AT_ONCE)):
            found = dict(zip(map(keys.__getitem__, some), answer(some), strict=True))
            caches.write_lines(self._database, found, version, codec)
            known |= found
        return [known[keys[each]] for each in questions]


def _packed(vectors: Matrix) -> list[str]:
    return [b64encode(each.tobytes()).decode() for each in as_bytes(vectors)]


def _unpacked(texts: Sequence[str]) -> Matrix:
    return from_bytes(np.array([np.frombuffer(b64decode(each), np.int8) for each in texts]))
