"""The judge and the skimmer in PyTorch. Both give a line's kind as a vector, its form and its grade."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, normalize, pad

from fitting.encoder import Encoder, mean
from fitting.judge.labels import FORMS

FROZEN = 1 / 3
"""The first layers' states are worked out once for all passes. Left alone, they also keep the languages."""
SKIM_WIDTH = 128


class Judge(Encoder):
    """A question is read by the base alone, and lines are taught to come near it.

    So a kind that no label has still lies where its meaning puts it.
    """

    def __init__(self, weights: Path) -> None:
        super().__init__(weights, FROZEN)
        width = self.width
        self.kind, self.scores = nn.Linear(width, width), nn.Linear(width, len(FORMS) + 1)
        self.asked = nn.Sequential(nn.Linear(width, 2 * width), nn.GELU(), nn.Linear(2 * width, width))
        for each in (self.kind, self.asked[2]):
            nn.init.zeros_(each.weight)
            nn.init.zeros_(each.bias)
        self.scale, self.level = nn.Parameter(torch.tensor(3.0)), nn.Parameter(torch.tensor(-0.5))
        self.usual, self.axes = nn.Parameter(torch.zeros(width)), nn.Parameter(torch.eye(width))
        self.spread = nn.Parameter(torch.ones(width))
        """The mean of events' kinds, their principal axes and what each is divided by, from `set_axes`."""

    def lower(self, words: Tensor, mask: Tensor | None) -> Tensor:
        return self.through(range(self.frozen), self.embedded(words), mask)

    def upper(self, states: Tensor, mask: Tensor | None, gate: Tensor | None = None) -> Tensor:
        return mean(self.through(range(self.frozen, self.depth), states, mask, gate), mask)

    def kind_of(self, meanings: Tensor) -> Tensor:
        return normalize(meanings + self.kind(meanings))

    def question_of(self, meanings: Tensor) -> Tensor:
        return normalize(meanings + self.asked(meanings))

    def odds(self, cosines: Tensor) -> Tensor:
        return self.scale.exp() * (cosines + self.level)

    def on_axes(self, meanings: Tensor) -> Tensor:
        return (self.kind_of(meanings) - self.usual) @ self.axes / self.spread

    def forward(self, words: Tensor, gate: Tensor) -> tuple[Tensor, ...]:
        """A question's last number is its level: with a line's kind, the rest adds up to their log odds."""
        meanings = self.upper(self.lower(words, None), None, gate)
        asked = self.question_of(meanings)
        questions = torch.cat(
            [self.scale.exp() * asked @ self.axes * self.spread, self.odds(asked @ self.usual[:, None])], 1
        )
        return self.on_axes(meanings), self.scores(meanings), questions, normalize(meanings)


class Skimmer(nn.Module):
    """Two convolutions over the base's token vectors, which imitate the judge at a hundredth of its cost."""

    def __init__(self, width: int, axes: int) -> None:
        super().__init__()
        self.first = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, SKIM_WIDTH))
        self.steps = nn.ModuleList(nn.Linear(3 * SKIM_WIDTH, SKIM_WIDTH) for _ in range(2))
        self.hidden = nn.Sequential(nn.Linear(2 * SKIM_WIDTH + width, 3 * SKIM_WIDTH), nn.GELU())
        self.weight, self.dropout = nn.Linear(SKIM_WIDTH, 1), nn.Dropout(0.1)
        self.kind, self.scores = nn.Linear(3 * SKIM_WIDTH, axes), nn.Linear(3 * SKIM_WIDTH, len(FORMS) + 1)

    def forward(self, words: Tensor, mask: Tensor | None = None) -> tuple[Tensor, Tensor]:
        words = self.dropout(self.first[0](words))
        there = 1.0 if mask is None else mask[..., None].float()
        states = self.first[1](words) * there
        for step in self.steps:
            wide = pad(states, (0, 0, 1, 1))
            states = (states + gelu(step(torch.cat([wide[:, :-2], states, wide[:, 2:]], 2)))) * there
        shares = (self.weight(states) - 1e4 * (1 - there)).softmax(1)
        pooled = [mean(states, mask), (states - 1e4 * (1 - there)).amax(1), (shares * words).sum(1)]
        hidden = self.hidden(self.dropout(torch.cat(pooled, 1)))
        return self.kind(hidden) / 10, self.scores(hidden)
