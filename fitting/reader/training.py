"""Train the adapters and the heads on lines and pairs together."""

import random
import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize
from torch.nn.utils.rnn import pad_sequence

from chronicle.core.text.places import countries
from chronicle.method.reader import GENRES, ROLES, Pair, Relation
from chronicle.method.reader.network import Tokenizer, Tokens
from fitting.encoder import batches, descend, mean
from fitting.reader.labels import LabelledLine, LabelledPair
from fitting.reader.model import Model

RATE = 1.2e-3
ROLES_WEIGHT, COUNTRIES_WEIGHT, GENRES_WEIGHT = 8.0, 0.3, 0.4
"""Few tokens have a role, so their mean loss is small."""
TITLE_CASE = 0.3
"""The share of English lines that get capitals on their words, as some outlets' headlines have."""
REHEARSED = 0.25
"""Each pass takes this share of the labels that were learnt before, or it would forget them."""
NONE = -100
_WORD_START = re.compile(r"(?<![\w'’])(?!(?:an?|the|of|in|on|at|to|and|for|by|as)\b)[a-z]")


class Case(NamedTuple):
    tokens: Tokens
    roles: list[int]
    countries: list[int]
    genre: int = NONE
    relation: int = NONE


def train(
    model: Model,
    tokenizer: Tokenizer,
    lines: Sequence[LabelledLine],
    pairs: Sequence[LabelledPair],
    passes: int,
    rate: float = RATE,
    first_round: int = 1,
) -> None:
    chance, in_order = random.Random(0), []

    def is_taken(label: LabelledLine | LabelledPair) -> bool:
        return label.round >= first_round or chance.random() < REHEARSED

    for _ in range(passes):
        own = [
            *batches(
                [_of_line(each, tokenizer, chance) for each in lines if is_taken(each)], _length, chance
            ),
            *batches(
                [_of_pair(each, tokenizer, chance) for each in pairs if is_taken(each)], _length, chance
            ),
        ]
        in_order += chance.sample(own, len(own))
    descend(model, partial(_loss, model), in_order, rate)


@torch.no_grad()
def start_countries(model: Model, tokenizer: Tokenizer) -> None:
    """At the base's own vectors of their names, so that a country that no label has is known too."""
    words, parts, shared, mask = _inputs(
        model, [tokenizer.of_line(each.name) for each in countries().values()]
    )
    vectors = mean(model.states(words, parts, shared, mask), mask)
    model.countries.weight.copy_(2 * normalize(vectors - vectors.mean(0)))
    model.countries.bias.copy_(-model.countries.weight @ vectors.mean(0))


def _recased(text: str, chance: random.Random) -> str:
    is_chosen = chance.random() < TITLE_CASE and text.replace("’", "").isascii() and len(text) < 120
    return _WORD_START.sub(lambda match: match[0].upper(), text) if is_chosen else text


def _of_line(line: LabelledLine, tokenizer: Tokenizer, chance: random.Random) -> Case:
    tokens, codes = tokenizer.of_line(_recased(line.text, chance)), list(countries())
    spans = [
        next((each for each in line.spans if start < each.end and each.start < end), None)
        for start, end in tokens.offsets
    ]
    return Case(
        tokens,
        [1 + ROLES.index(each.role) if each else 0 for each in spans],
        [codes.index(each.country) if each and each.country in countries() else NONE for each in spans],
        GENRES.index(line.genre),
    )


def _of_pair(labelled: LabelledPair, tokenizer: Tokenizer, chance: random.Random) -> Case:
    line, other, days = labelled.pair
    tokens = tokenizer.of_pair(Pair(_recased(line, chance), _recased(other, chance), days))
    nothing = [NONE] * len(tokens.ids)
    return Case(tokens, nothing, nothing, relation=Relation._fields.index(labelled.relation))


def _length(case: Case) -> int:
    return len(case.tokens.ids)


def _padded(rows: Sequence[list[int]], filler: int = 0) -> Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=filler)


def _inputs(model: Model, texts: Sequence[Tokens]) -> tuple[Tensor, ...]:
    ids = _padded([each.ids for each in texts], -1)
    parts, shared = _padded([each.parts for each in texts]), _padded([each.shared for each in texts])
    return model.table[ids], parts, shared, ids >= 0


def _loss(model: Model, batch: Sequence[Case]) -> Tensor:
    roles, of_countries, genres, relations = model(*_inputs(model, [each.tokens for each in batch]))
    if batch[0].relation != NONE:
        return cross_entropy(relations, torch.tensor([each.relation for each in batch]))
    wanted = _padded([each.countries for each in batch], NONE).flatten()
    misplaced = cross_entropy(of_countries.flatten(0, 1), wanted, reduction="sum")
    return (
        ROLES_WEIGHT * cross_entropy(roles.flatten(0, 1), _padded([e.roles for e in batch], NONE).flatten())
        + COUNTRIES_WEIGHT * misplaced / (wanted != NONE).sum().clamp(min=8)
        + GENRES_WEIGHT * cross_entropy(genres, torch.tensor([each.genre for each in batch]))
    )
