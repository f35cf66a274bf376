"""Train the adapters and the heads on lines and pairs together."""

import random
import re
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize
from torch.nn.utils.rnn import pad_sequence

from chronicle.core.process import side_by_side, threads
from chronicle.core.text.places import countries
from chronicle.method.reader import GENRES, ROLES, Pair, Relation
from chronicle.method.reader.network import Tokenizer, Tokens
from fitting.reader.labels import LabelledLine, LabelledPair
from fitting.reader.model import Model, mean

TOKENS_AT_ONCE, SIDE_BY_SIDE = 400, 2
"""A step takes so many batches, each on a core of its own. Sharing each product among cores is slower."""
RATE, WARM_UP = 1.2e-3, 0.05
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
    chance, batches = random.Random(0), []

    def is_taken(label: LabelledLine | LabelledPair) -> bool:
        return label.round >= first_round or chance.random() < REHEARSED

    for _ in range(passes):
        own = [
            *_batches([_of_line(each, tokenizer, chance) for each in lines if is_taken(each)], chance),
            *_batches([_of_pair(each, tokenizer, chance) for each in pairs if is_taken(each)], chance),
        ]
        batches += chance.sample(own, len(own))
    optimizer = torch.optim.AdamW(model.parameters(), rate, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    steps, began, recent = len(batches) // SIDE_BY_SIDE, time.monotonic(), 0.0
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (WARM_UP * steps), (1 - step / steps) / (1 - WARM_UP))
    )
    weights = list(model.parameters())
    torch.set_num_threads(1)

    def gradients(batch: Sequence[Case]) -> tuple[float, Sequence[Tensor]]:
        loss = _loss(model, batch) / SIDE_BY_SIDE
        return loss.item(), torch.autograd.grad(loss, weights, materialize_grads=True)

    for step in range(1, steps + 1):
        losses, found = zip(
            *side_by_side(gradients, batches[(step - 1) * SIDE_BY_SIDE : step * SIDE_BY_SIDE], threads()),
            strict=True,
        )
        for each, *parts in zip(weights, *found, strict=True):
            each.grad = sum(parts[1:], parts[0])
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        recent += sum(losses) / 100
        if not step % 100:
            print(f"Step {step} of {steps}: loss {recent:.3f}, {time.monotonic() - began:.0f} s", flush=True)
            recent = 0.0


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


def _batches(cases: Sequence[Case], chance: random.Random) -> Iterator[list[Case]]:
    batch: list[Case] = []
    for case in sorted(cases, key=lambda each: len(each.tokens.ids) + chance.random()):
        batch.append(case)
        if len(batch) * len(case.tokens.ids) >= TOKENS_AT_ONCE:
            yield batch
            batch = []
    if batch:
        yield batch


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
