"""The workspace's reader. What it has read is kept in the store, so that nothing is read twice."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from pydantic import TypeAdapter

from chronicle import fitted
from chronicle.fingerprints import fingerprint, hash_text
from chronicle.reader.bundle import bundle
from chronicle.reader.network import network
from chronicle.reader.protocol import Pair, Reading, Relation
from chronicle.store import lines
from chronicle.store.database import Database
from chronicle.workspace import Workspace

Question = TypeVar("Question", str, Pair)
Answer = TypeVar("Answer")
AT_ONCE = 2000
"""So much is lost at most if a run is stopped."""
_READING, _RELATION = TypeAdapter(Reading), TypeAdapter(Relation)


def reader_version(workspace: Workspace, name: str) -> str:
    """Empty if that chronicle needs no reader. A saved query does, whatever the method."""
    is_needed = workspace.settings.ranking.method != "paper" or workspace.is_query(name)
    return fingerprint(bundle().version, fitted.facts()) if is_needed else ""


def require_reader(workspace: Workspace) -> None:
    """For a run to call before it changes anything."""
    if any(reader_version(workspace, name) for name in workspace.chronicles()):
        network()


class StoredReader:
    """The model is loaded only for text that is new."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def read(self, lines: Sequence[str]) -> list[Reading]:
        return self._answers(lines, _READING, lambda new: network().read(new))

    def relate(self, pairs: Sequence[Pair]) -> list[Relation]:
        return self._answers(pairs, _RELATION, lambda new: network().relate(new))

    def _answers(
        self,
        questions: Sequence[Question],
        codec: TypeAdapter[Answer],
        answer: Callable[[list[Question]], list[Answer]],
    ) -> list[Answer]:
        keys, version = {each: hash_text("reading", repr(each)) for each in questions}, bundle().version
        known = lines.read(self._database, keys.values(), version, codec)
        new = [each for each, key in keys.items() if key not in known]
        for some in (new[start : start + AT_ONCE] for start in range(0, len(new), AT_ONCE)):
            found = dict(zip(map(keys.__getitem__, some), answer(some), strict=True))
            lines.write(self._database, found, version, codec)
            known |= found
        return [known[keys[each]] for each in questions]
