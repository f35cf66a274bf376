"""Train the judge on graded lines, and the skimmer on the judge's answers."""

import random
from collections.abc import Callable, Mapping, Sequence

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, mse_loss, normalize, one_hot
from torch.nn.utils.rnn import pad_sequence

from chronicle.core.process import side_by_side, threads
from chronicle.method.reader import SKIM_AXES
from chronicle.method.reader.network import Tokenizer
from fitting.encoder import batches, descend
from fitting.judge.labels import FORMS, EventKind, GradedLine
from fitting.judge.model import Judge, Skimmer

RATE, SKIM_RATE, SKIM_PASSES = 1.5e-3, 3e-3, 14
OTHER_PHRASES = 500
"""Each batch is asked about every kind, about its own lines' phrases, and about so many others."""
SAME_PHRASE = 0.85
POSITIVE_WEIGHT = 4.0
KINDS_WEIGHT, EXACT_WEIGHT, GRADE_WEIGHT = 0.16, 0.3, 0.35
NOTABLE = 0.6
"""How much more a line counts with each grade, in what is taken for the usual event."""
Ids = Sequence[Tensor]


def tokens_of(tokenizer: Tokenizer, texts: Sequence[str]) -> list[Tensor]:
    return [torch.tensor(tokenizer.of_line(each).ids) for each in texts]


def in_batches(rows: Ids, run: Callable[[Tensor, Tensor], Tensor]) -> list[Tensor]:
    """`run` gets some rows, padded, and their mask."""
    torch.set_num_threads(1)
    groups = list(batches(range(len(rows)), lambda at: len(rows[at]), random.Random(0)))

    @torch.no_grad()
    def one(group: list[int]) -> Tensor:
        return run(*_padded([rows[at] for at in group]))

    results = zip(groups, side_by_side(one, groups, threads()), strict=True)
    found = {at: each for group, own in results for at, each in zip(group, own, strict=True)}
    return [found[at] for at in range(len(rows))]


def meanings_of(judge: Judge, ids: Ids, gate: float | None = None) -> Tensor:
    gated = None if gate is None else torch.tensor(gate)
    return torch.stack(
        in_batches(ids, lambda own, mask: judge.upper(judge.lower(judge.table[own], mask), mask, gated))
    )


def train_judge(
    judge: Judge,
    tokenizer: Tokenizer,
    lines: Sequence[GradedLine],
    kinds: Mapping[str, EventKind],
    passes: int,
    rate: float = RATE,
) -> None:
    ids, names, chance = tokens_of(tokenizer, [each.text for each in lines]), list(kinds), random.Random(0)
    lower = in_batches(ids, lambda own, mask: judge.lower(judge.table[own], mask).half())
    phrases = [*dict.fromkeys([*(e.phrase for e in lines), *(w for e in kinds.values() for w in e.words)])]
    place = {phrase: at for at, phrase in enumerate(phrases)}
    asked = meanings_of(judge, tokens_of(tokenizer, phrases), gate=0.0)

    def flags(own: frozenset[str]) -> list[bool]:
        return [name in own for name in names]

    narrow = torch.tensor([flags(each.kinds) for each in lines])
    of_kind = narrow.float() @ torch.tensor([flags(each.within) for each in kinds.values()]).float() > 0
    own_phrase = torch.tensor([place[each.phrase] for each in lines])
    has_phrase = torch.tensor([bool(each.phrase) for each in lines])
    phrase_kinds = torch.zeros(len(phrases), len(names)).index_add(0, own_phrase, narrow.float())
    free = own_phrase[has_phrase].unique()

    def loss(batch: tuple[list[int], int]) -> Tensor:
        rows, draw = batch[0], random.Random(batch[1])
        states, mask = _padded([lower[at][: len(ids[at])] for at in rows])
        meanings = judge.upper(states.float(), mask)
        listed = torch.tensor([place[draw.choice(each.words)] for each in kinds.values()])
        others = torch.cat([own_phrase[rows], free[draw.choices(range(len(free)), k=OTHER_PHRASES)]])
        odds = judge.odds(judge.kind_of(meanings) @ judge.question_of(asked[torch.cat([listed, others])]).T)
        by_kind, by_phrase = odds.split([len(listed), len(others)], 1)
        is_own = torch.eye(len(rows), len(others), dtype=torch.bool)
        is_alike = normalize(asked[own_phrase[rows]]) @ normalize(asked[others]).T > SAME_PHRASE
        # Another phrase of one of its kinds may fit a line or not. It must only fit less than the line's own.
        is_foreign = (of_kind[rows].float() @ phrase_kinds[others].T == 0) & ~is_alike
        is_known = is_foreign | (is_own & has_phrase[rows, None])
        rivals = by_phrase.masked_fill(is_alike & ~is_own, -1e4)
        exact = cross_entropy(rivals, torch.arange(len(rows)), reduction="none") * has_phrase[rows]
        of_kinds = _yes_or_no(by_kind, of_kind[rows]) + _yes_or_no(by_phrase[is_known], is_own[is_known]) / 2
        forms, grades = _answers([lines[at] for at in rows])
        return (KINDS_WEIGHT * of_kinds + EXACT_WEIGHT * exact.sum()) / len(rows) + _of_scores(
            judge.scores(meanings), forms, grades
        )

    descend(judge, loss, [(each, chance.getrandbits(32)) for each in _shuffled(ids, passes, chance)], rate)


@torch.no_grad()
def set_axes(judge: Judge, meanings: Tensor) -> None:
    """So that a kind's first numbers say the most, and the skimmer needs no others.

    The origin is the usual notable event. Or all great events would seem alike, just for being great.
    """
    kinds, weights = judge.kind_of(meanings), (NOTABLE * judge.scores(meanings)[:, -1]).softmax(0)
    variances, axes = (each.flip(-1) for each in torch.linalg.eigh(kinds.T.cov(aweights=weights)))
    judge.usual.copy_(weights @ kinds)
    judge.axes.copy_(axes)
    # Partly whitened: the broadest differences must not drown those between neighbouring kinds.
    spread = variances.clamp(min=0).sqrt() + variances.mean().sqrt()
    judge.spread.copy_(spread * (variances / spread**2).sum().sqrt())


def train_skimmer(
    judge: Judge, ids: Ids, meanings: Tensor, graded: Sequence[GradedLine], asked: Tensor
) -> Skimmer:
    """`meanings` are the judge's. The labels of `graded` count for half.

    It must agree most on the kinds that are `asked`, as few lines are of each.
    """
    with torch.no_grad():
        kinds = judge.on_axes(meanings)[:, :SKIM_AXES]
        towards = judge.question_of(asked) * judge.scale.exp()
        levels = judge.odds(judge.question_of(asked) @ judge.usual)
        towards = (towards @ judge.axes * judge.spread)[:, :SKIM_AXES]
        chances = judge.odds(judge.kind_of(meanings) @ judge.question_of(asked).T).sigmoid()
        forms, grades = judge.scores(meanings)[:, :-1].softmax(1), judge.scores(meanings)[:, -1].clone()
        for own, labelled in zip((forms, grades), _answers(graded), strict=True):
            own[:] = (own + labelled) / 2
    skimmer = Skimmer(judge.width, kinds.shape[1])

    def loss(rows: list[int]) -> Tensor:
        own, mask = _padded([ids[at] for at in rows])
        found, scores = skimmer(judge.table[own], mask)
        of_kinds = binary_cross_entropy_with_logits(
            found @ towards.T + levels, chances[rows], reduction="sum"
        )
        distance = (found - kinds[rows]).square().sum()
        return (3 * distance + KINDS_WEIGHT * of_kinds) / len(rows) + _of_scores(
            scores, forms[rows], grades[rows]
        )

    descend(skimmer, loss, _shuffled(ids, SKIM_PASSES, random.Random(0), tokens=1500), SKIM_RATE)
    return skimmer.eval()


def _answers(lines: Sequence[GradedLine]) -> tuple[Tensor, Tensor]:
    forms = one_hot(torch.tensor([FORMS.index(each.form) for each in lines]), len(FORMS))
    return forms.float(), torch.tensor([float(each.grade) for each in lines])


def _of_scores(scores: Tensor, forms: Tensor, grades: Tensor) -> Tensor:
    return cross_entropy(scores[:, :-1], forms) + GRADE_WEIGHT * mse_loss(scores[:, -1], grades)


def _yes_or_no(odds: Tensor, truth: Tensor) -> Tensor:
    weight = torch.tensor(POSITIVE_WEIGHT)
    return binary_cross_entropy_with_logits(odds, truth.float(), pos_weight=weight, reduction="sum")


def _shuffled(ids: Ids, passes: int, chance: random.Random, **size: int) -> list[list[int]]:
    cuts = (list(batches(range(len(ids)), lambda at: len(ids[at]), chance, **size)) for _ in range(passes))
    return [batch for cut in cuts for batch in chance.sample(cut, len(cut))]


def _padded(rows: Ids) -> tuple[Tensor, Tensor]:
    lengths = torch.tensor([len(each) for each in rows])
    return pad_sequence(list(rows), batch_first=True), torch.arange(int(lengths.max())) < lengths[:, None]
