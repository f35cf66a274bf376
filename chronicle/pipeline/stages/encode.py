"""Give each story a vector from the sentence model, if there is one. No lead is encoded twice."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from chronicle.core.arrays import positions
from chronicle.core.fingerprints import fingerprint
from chronicle.core.periods import block_named
from chronicle.core.records import Period
from chronicle.core.text.sentences import clean_title
from chronicle.method.embeddings.sentences import SentenceModel, chosen_model, is_chosen
from chronicle.method.embeddings.words import Matrix, unit
from chronicle.method.stories.vocabulary import Encoder, SentenceEncoder
from chronicle.pipeline.stages import stories
from chronicle.pipeline.stages.stories import Manifest
from chronicle.pipeline.workspace import Workspace
from chronicle.store import articles, progress
from chronicle.store.database import advance, drop_heads
from chronicle.store.progress import lease

HEAD = "story vectors"
VERSION = 1
CHARACTERS = 300


@dataclass(frozen=True)
class Vectors:
    """By month: a fingerprint of what was encoded, and the file."""

    space: str = ""
    months: dict[str, tuple[str, str]] = field(default_factory=dict)


def space(workspace: Workspace) -> str | None:
    """Names the vectors of the workspace's encoder, if it has one."""
    return _model(workspace).space if is_chosen(workspace.settings.encoder) else None


def sentence_encoder(workspace: Workspace, manifest: Manifest, period: Period) -> Encoder | None:
    """Nothing is loaded until it is used."""
    if not is_chosen(workspace.settings.encoder):
        return None
    return SentenceEncoder(
        lambda texts: _model(workspace).encode(texts),
        lambda leads: _read_vectors(workspace, encode(workspace, manifest, period), leads),
    )


def drop_unless_current(workspace: Workspace, manifest: Manifest) -> None:
    """For a takedown: with the encoder off or out of order, no run renews the vectors."""
    if version := workspace.database.head(HEAD):
        done = {
            month: inputs for month, (inputs, _) in workspace.objects.record(version, Vectors).months.items()
        }
        if done != _wanted(workspace, manifest):
            with workspace.database.transaction() as connection:
                drop_heads(connection, [HEAD])


def _model(workspace: Workspace) -> SentenceModel:
    return chosen_model(workspace.settings.encoder, workspace.root)


def _wanted(workspace: Workspace, manifest: Manifest) -> dict[str, str]:
    contents = progress.days_done(workspace.database, "analyse")
    return {
        month: fingerprint(block.stories, [contents.get(day) for day in block_named(month)])
        for month, block in sorted(manifest.blocks.items())
    }


def encode(workspace: Workspace, manifest: Manifest, period: Period | None = None) -> list[str]:
    """Returns the files of the period's months. Each is stored as it is done: a year takes minutes."""
    if not is_chosen(workspace.settings.encoder):
        return []
    model, every = _model(workspace), _wanted(workspace, manifest).items()
    wanted = {month: inputs for month, inputs in every if not period or period.overlaps(block_named(month))}
    done = _stored(workspace, model).months
    files = {month: done[month][1] for month in wanted if month in done and done[month][0] == wanted[month]}
    if pending := [month for month in wanted if month not in files]:
        for month in workspace.track(pending, "Encoding the stories"):
            with lease(workspace.database, HEAD):
                files[month] = _encode_month(workspace, model, manifest, month, wanted[month])
    return [files[month] for month in wanted]


def _read_vectors(workspace: Workspace, files: list[str], leads: NDArray[np.int64]) -> Matrix:
    """A lead that is no longer stored has zeros."""
    keys, vectors = (np.concatenate(each) for each in zip(*(_pair(workspace, f) for f in files), strict=True))
    at = positions(leads, keys)
    return unit((vectors[at] * (at >= 0)[:, None]).astype(np.float32))


def _pair(workspace: Workspace, file: str) -> tuple[NDArray[np.int64], NDArray[np.int8]]:
    arrays = workspace.objects.arrays(file)
    return arrays["keys"], arrays["vectors"]


def _stored(workspace: Workspace, model: SentenceModel) -> Vectors:
    space, version = fingerprint(VERSION, model.space), workspace.database.head(HEAD)
    found = workspace.objects.record(version, Vectors) if version else Vectors()
    return found if found.space == space else Vectors(space)


def _encode_month(
    workspace: Workspace, model: SentenceModel, manifest: Manifest, month: str, inputs: str
) -> str:
    objects, parent, stored = workspace.objects, workspace.database.head(HEAD), _stored(workspace, model)
    known: dict[int, NDArray[np.int8]] = {}
    if month in stored.months:
        before = objects.arrays(stored.months[month][1])
        known = dict(zip(before["digests"].tolist(), before["vectors"], strict=True))
    keys = stories.read_stories(objects, [manifest.blocks[month].stories]).table["lead"].tolist()
    leads = sorted(articles.read_by_key(workspace.database, keys))
    if new := [each for each in leads if each.digest not in known]:
        texts = [f"{clean_title(each.article.title)}. {each.article.text[:CHARACTERS]}" for each in new]
        known.update(zip((each.digest for each in new), _packed(model.encode(texts)), strict=True))
    nothing = _packed(model.encode([""]))  # So that even a month of forgotten leads has the model's width.
    arrays = {
        "keys": np.array([-1, *(each.key for each in leads)], np.int64),
        "digests": np.array([-1, *(each.digest for each in leads)], np.int64),
        "vectors": np.vstack([nothing, *(known[each.digest] for each in leads)]),
    }
    file = objects.put_arrays("stories", arrays)
    version = objects.put_record("stories", Vectors(stored.space, stored.months | {month: (inputs, file)}))
    with workspace.database.transaction() as connection:
        advance(connection, HEAD, parent, version)
    return file


def _packed(vectors: Matrix) -> NDArray[np.int8]:
    """A byte for each number. Only the direction counts."""
    return np.asarray(np.rint(127 * vectors / np.abs(vectors).max(axis=1, keepdims=True)), np.int8)
