"""The network in PyTorch: the base, frozen, with low-rank adapters and the heads."""

from pathlib import Path

import onnx
import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from chronicle.method.reader import GENRES, ROLES, Relation
from chronicle.method.reader.network import PARTS, SECOND, TABLE, UNUSED

RANK, HEAD_WIDTH = 32, 32
OUTPUTS = ["roles", "countries", "genres", "relations"]


class Dense(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        super().__init__()
        self.register_buffer("weight", weight)
        self.register_buffer("bias", bias)
        outputs, inputs = weight.shape
        self.down = nn.Parameter(torch.randn(RANK, inputs) / inputs**0.5 / 2)
        self.up, self.shift = nn.Parameter(torch.zeros(outputs, RANK)), nn.Parameter(torch.zeros(outputs))

    def forward(self, states: Tensor) -> Tensor:
        bias = self.bias + self.shift
        if torch.onnx.is_in_onnx_export():  # ONNX Runtime adds them up once, as it loads.
            return states @ (self.weight + self.up.float() @ self.down.float()).transpose(0, 1) + bias
        flat = states.flatten(0, 1)
        found = functional.linear(flat, self.weight, bias).addmm_(flat @ self.down.T, self.up.T)
        return found.unflatten(0, states.shape[:2])


class Frozen(nn.Module):
    """A table, or a layer's normalisation."""

    def __init__(self, **tensors: Tensor) -> None:
        super().__init__()
        for name, tensor in tensors.items():
            self.register_buffer(name, tensor)
        self.width = tensors["weight"].shape[-1:]

    def forward(self, states: Tensor) -> Tensor:
        return functional.layer_norm(states, self.width, self.weight, self.bias, 1e-12)


class Model(nn.Module):
    """The base's tensors keep their names, by which the exported network asks for them."""

    def __init__(self, weights: Path, countries: int) -> None:
        super().__init__()
        base = load_file(weights)
        self.table, self.width = base[TABLE], base[TABLE].shape[1]
        for path in sorted({name.rpartition(".")[0] for name in base if not name.startswith(UNUSED)}):
            tensors = {
                part: base[f"{path}.{part}"] for part in ("weight", "bias") if f"{path}.{part}" in base
            }
            *parents, name = path.split(".")
            owner: nn.Module = self
            for parent in parents:
                if not hasattr(owner, parent):
                    owner.add_module(parent, nn.Module())
                owner = getattr(owner, parent)
            is_dense = name in ("dense", "query", "key", "value")
            owner.add_module(name, Dense(**tensors) if is_dense else Frozen(**tensors))
        self.parts = nn.Parameter(torch.zeros(PARTS, self.width))
        self.shared = nn.Parameter(torch.zeros(2, self.width))
        self.roles, self.countries = nn.Linear(self.width, 1 + len(ROLES)), nn.Linear(self.width, countries)
        self.genres = nn.Linear(self.width, len(GENRES))
        self.relations = nn.Linear(3 * self.width, len(Relation._fields))

    def states(self, words: Tensor, parts: Tensor, shared: Tensor, mask: Tensor | None = None) -> Tensor:
        given = self.embeddings
        states = words + given.position_embeddings.weight[: words.shape[1]]
        states = states + given.token_type_embeddings.weight[0] + self.parts[parts] + self.shared[shared]
        states, heads = given.LayerNorm(states), self.width // HEAD_WIDTH
        for _, layer in sorted(self.encoder.layer.named_children(), key=lambda each: int(each[0])):
            own, output = layer.attention.self, layer.attention.output
            query, key, value = (
                each(states).reshape(words.shape[0], -1, heads, HEAD_WIDTH).transpose(1, 2)
                for each in (own.query, own.key, own.value)
            )
            scores = query @ key.transpose(2, 3) / HEAD_WIDTH**0.5
            if mask is not None:
                scores = scores - 1e4 * ~mask[:, None, None]
            seen = (scores.softmax(-1) @ value).transpose(1, 2).flatten(2)
            states = output.LayerNorm(states + output.dense(seen))
            inner = functional.gelu(layer.intermediate.dense(states))
            states = layer.output.LayerNorm(states + layer.output.dense(inner))
        return states

    def forward(
        self, words: Tensor, parts: Tensor, shared: Tensor, mask: Tensor | None = None
    ) -> tuple[Tensor, ...]:
        states = self.states(words, parts, shared, mask)
        is_first = parts < SECOND
        first, second = mean(states, is_first if mask is None else is_first & mask), mean(states, ~is_first)
        relations = self.relations(torch.cat([first, second, first * second], -1))
        return self.roles(states), self.countries(states), self.genres(first), relations

    def export(self, path: Path) -> None:
        """Without the base's weights, and with the adapters at half precision."""
        for each in self.modules():
            if isinstance(each, Dense):
                each.up.data, each.down.data = each.up.data.half(), each.down.data.half()
        inputs, numbers = ["words", "parts", "shared"], torch.zeros(2, 5, dtype=torch.long)
        torch.onnx.export(
            self,
            (torch.zeros(2, 5, self.width), numbers, numbers),
            path,
            input_names=inputs,
            output_names=OUTPUTS,
            dynamic_axes={name: {0: "lines", 1: "tokens"} for name in (*inputs, *OUTPUTS[:2])}
            | {name: {0: "lines"} for name in OUTPUTS[2:]},
            do_constant_folding=False,
            opset_version=17,
            dynamo=False,
        )
        network, of_base = onnx.load(path), dict(self.named_buffers())
        for tensor in network.graph.initializer:
            if tensor.name in of_base:
                onnx.external_data_helper.set_external_data(tensor, "base")
                tensor.ClearField("raw_data")
        for node in network.graph.node:
            node.ClearField("doc_string")  # It has the paths of this machine.
        path.write_bytes(network.SerializeToString())


def mean(states: Tensor, mask: Tensor) -> Tensor:
    weights = mask.unsqueeze(-1).float()
    return (states * weights).sum(1) / weights.sum(1).clamp(min=1)
