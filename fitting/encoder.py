"""The base model in PyTorch: frozen, with low-rank adapters. The reader and its judge are built on it."""

import random
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

import onnx
import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from chronicle.core.process import side_by_side, threads
from chronicle.method.reader.network import TABLE, UNUSED

RANK, HEAD_WIDTH = 32, 32
TOKENS_AT_ONCE, SIDE_BY_SIDE = 400, 2
"""A step takes so many batches, each on a core of its own. Sharing each product among cores is slower."""
WARM_UP = 0.05
Case = TypeVar("Case")


class Dense(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor, is_adapted: bool) -> None:
        super().__init__()
        self.register_buffer("weight", weight)
        self.register_buffer("bias", bias)
        self.is_adapted, (outputs, inputs) = is_adapted, weight.shape
        if is_adapted:
            self.down = nn.Parameter(torch.randn(RANK, inputs) / inputs**0.5 / 2)
            self.up, self.shift = nn.Parameter(torch.zeros(outputs, RANK)), nn.Parameter(torch.zeros(outputs))

    def forward(self, states: Tensor, gate: Tensor | None = None) -> Tensor:
        """An exported network with a `gate` can be run with its adapters, at 1, or without them, at 0."""
        if not self.is_adapted:
            return states @ self.weight.transpose(0, 1) + self.bias
        if gate is not None:
            change = (states @ self.down.float().transpose(0, 1) * gate) @ self.up.float().transpose(0, 1)
            return states @ self.weight.transpose(0, 1) + change + (self.bias + gate * self.shift)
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


class Encoder(nn.Module):
    """The base's tensors keep their names, by which an exported network asks for them."""

    def __init__(self, weights: Path, frozen_share: float = 0) -> None:
        """That share of the layers, from the first, gets no adapters."""
        super().__init__()
        base = load_file(weights)
        self.table, self.width = base[TABLE], base[TABLE].shape[1]
        self.depth = len({name.split(".")[2] for name in base if name.startswith("encoder")})
        self.frozen = int(frozen_share * self.depth)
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
            if name in ("dense", "query", "key", "value"):
                owner.add_module(name, Dense(**tensors, is_adapted=int(parents[2]) >= self.frozen))
            else:
                owner.add_module(name, Frozen(**tensors))

    def embedded(self, words: Tensor) -> Tensor:
        given = self.embeddings
        places = given.position_embeddings.weight[: words.shape[1]]
        return given.LayerNorm(words + places + given.token_type_embeddings.weight[0])

    def through(
        self, layers: range, states: Tensor, mask: Tensor | None, gate: Tensor | None = None
    ) -> Tensor:
        heads = self.width // HEAD_WIDTH
        for layer in (getattr(self.encoder.layer, str(number)) for number in layers):
            own, output = layer.attention.self, layer.attention.output
            query, key, value = (
                each(states, gate).reshape(states.shape[0], -1, heads, HEAD_WIDTH).transpose(1, 2)
                for each in (own.query, own.key, own.value)
            )
            scores = query @ key.transpose(2, 3) / HEAD_WIDTH**0.5
            if mask is not None:
                scores = scores - 1e4 * ~mask[:, None, None]
            seen = (scores.softmax(-1) @ value).transpose(1, 2).flatten(2)
            states = output.LayerNorm(states + output.dense(seen, gate))
            inner = functional.gelu(layer.intermediate.dense(states, gate))
            states = layer.output.LayerNorm(states + layer.output.dense(inner, gate))
        return states


def mean(states: Tensor, mask: Tensor | None) -> Tensor:
    if mask is None:
        return states.mean(1)
    weights = mask.unsqueeze(-1).float()
    return (states * weights).sum(1) / weights.sum(1).clamp(min=1)


def export(
    model: nn.Module, path: Path, inputs: Mapping[str, Tensor], outputs: Sequence[str], by_token: int = 0
) -> None:
    """Without the base's weights, and with the adapters at half precision. Some outputs are `by_token`."""
    for each in model.modules():
        if isinstance(each, Dense) and each.is_adapted:
            each.up.data, each.down.data = each.up.data.half(), each.down.data.half()
    of_tokens = (*(name for name, each in inputs.items() if each.dim() > 1), *outputs[:by_token])
    torch.onnx.export(
        model,
        tuple(inputs.values()),
        path,
        input_names=list(inputs),
        output_names=outputs,
        dynamic_axes={name: {0: "lines"} for name in outputs}
        | {name: {0: "lines", 1: "tokens"} for name in of_tokens},
        do_constant_folding=False,
        opset_version=17,
        dynamo=False,
    )
    network, of_base = onnx.load(path), dict(model.named_buffers())
    for tensor in network.graph.initializer:
        if tensor.name in of_base:
            onnx.external_data_helper.set_external_data(tensor, "base")
            tensor.ClearField("raw_data")
    for node in network.graph.node:
        node.ClearField("doc_string")  # It has the paths of this machine.
    path.write_bytes(network.SerializeToString())


def batches(
    cases: Sequence[Case], length: Callable[[Case], int], chance: random.Random, tokens: int = TOKENS_AT_ONCE
) -> Iterator[list[Case]]:
    """Each has cases of about one length."""
    batch: list[Case] = []
    for case in sorted(cases, key=lambda each: length(each) + chance.random()):
        batch.append(case)
        if len(batch) * length(case) >= tokens:
            yield batch
            batch = []
    if batch:
        yield batch


def descend(model: nn.Module, loss: Callable[[Case], Tensor], in_order: Sequence[Case], rate: float) -> None:
    """Train on some batches."""
    weights = list(model.parameters())
    optimizer = torch.optim.AdamW(weights, rate, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    steps, began, recent = len(in_order) // SIDE_BY_SIDE, time.monotonic(), 0.0
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (WARM_UP * steps), (1 - step / steps) / (1 - WARM_UP))
    )
    torch.set_num_threads(1)

    def gradients(batch: Case) -> tuple[float, Sequence[Tensor]]:
        own = loss(batch) / SIDE_BY_SIDE
        return own.item(), torch.autograd.grad(own, weights, materialize_grads=True)

    for step in range(1, steps + 1):
        taken = in_order[(step - 1) * SIDE_BY_SIDE : step * SIDE_BY_SIDE]
        losses, found = zip(*side_by_side(gradients, taken, threads()), strict=True)
        for each, *parts in zip(weights, *found, strict=True):
            each.grad = sum(parts[1:], parts[0])
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimizer.step()
        schedule.step()
        recent += sum(losses) / 100
        if not step % 100:
            print(f"Step {step} of {steps}: loss {recent:.3f}, {time.monotonic() - began:.0f} s", flush=True)
            recent = 0.0
