"""The network that reads facts: the adapted base and its heads."""

from pathlib import Path

import torch
from torch import Tensor, nn

from chronicle.method.reader import GENRES, ROLES, Relation
from chronicle.method.reader.network import PARTS, SECOND
from fitting.encoder import Encoder, export, mean

OUTPUTS = ["roles", "countries", "genres", "relations"]


class Model(Encoder):
    def __init__(self, weights: Path, countries: int) -> None:
        super().__init__(weights)
        self.parts = nn.Parameter(torch.zeros(PARTS, self.width))
        self.shared = nn.Parameter(torch.zeros(2, self.width))
        self.roles, self.countries = nn.Linear(self.width, 1 + len(ROLES)), nn.Linear(self.width, countries)
        self.genres = nn.Linear(self.width, len(GENRES))
        self.relations = nn.Linear(3 * self.width, len(Relation._fields))

    def states(self, words: Tensor, parts: Tensor, shared: Tensor, mask: Tensor | None = None) -> Tensor:
        return self.through(
            range(self.depth), self.embedded(words + self.parts[parts] + self.shared[shared]), mask
        )

    def forward(
        self, words: Tensor, parts: Tensor, shared: Tensor, mask: Tensor | None = None
    ) -> tuple[Tensor, ...]:
        states = self.states(words, parts, shared, mask)
        is_first = parts < SECOND
        first, second = mean(states, is_first if mask is None else is_first & mask), mean(states, ~is_first)
        relations = self.relations(torch.cat([first, second, first * second], -1))
        return self.roles(states), self.countries(states), self.genres(first), relations

    def export(self, path: Path) -> None:
        numbers = torch.zeros(2, 5, dtype=torch.long)
        inputs = {"words": torch.zeros(2, 5, self.width), "parts": numbers, "shared": numbers}
        export(self, path, inputs, OUTPUTS, by_token=2)
