"""The entailment model in torch, frozen, with low-rank adapters (Hu et al., 2021) and new heads.

It computes what `memory/inference/graph.py` does, on padded batches. It projects only the relative
positions that a batch can use, which is what makes training on a CPU quick.
"""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from memory.inference.passages import Effect
from memory.inference.shape import ADAPTED, EARLY_LAYERS, EPSILON, HEADS, LAYERS, WIDTH, layer_name

RANK, GAIN = 32, 1.5
FROZEN_LAYERS = 2
#: Each effect starts as the nearest of contradiction, entailment and neutral.
STARTS_AS = {Effect.UNTOUCHED: 2, Effect.SAME: 1}


class Network(nn.Module):
    def __init__(self, weights: Mapping[str, np.ndarray], dtype: torch.dtype) -> None:
        super().__init__()
        self.base = {name: torch.tensor(array).to(dtype) for name, array in weights.items()}
        layers = map(layer_name, range(FROZEN_LAYERS, LAYERS))
        names = ["pooler.dense", *(f"{layer}.{part}" for layer in layers for part in ADAPTED)]
        self.adapters = {name: _adapter(*weights[f"{name}.weight"].shape) for name in names}
        self.registered = nn.ParameterList(p for pair in self.adapters.values() for p in pair)
        self.early, self.head = nn.Linear(2 * WIDTH, 1), nn.Linear(WIDTH, len(Effect))
        rows = [STARTS_AS.get(effect, 0) for effect in Effect]
        self.head.weight.data = torch.tensor(weights["classifier.weight"][rows]) / 2
        self.head.bias.data = torch.tensor([0, -1, -0.5, -2.5, -2, -2.5, -2])

    def forward(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        """The early logit that the memo is touched at all, and the logit of each effect."""
        words = self.base["deberta.embeddings.word_embeddings.weight"][ids]
        hidden = self._normalise(words, "deberta.embeddings")
        table, length = self.base["deberta.encoder.rel_embeddings.weight"], ids.shape[1]
        zero = len(table) // 2
        distances = self._normalise(table[zero - length + 1 : zero + length], "deberta.encoder")
        padding = torch.where(ids == 0, -1e4, 0).to(hidden.dtype)[:, None, None]
        for index in range(LAYERS):
            hidden = self._layer(hidden, distances, padding, layer_name(index))
            if index + 1 == EARLY_LAYERS:
                present = (ids != 0)[..., None]
                mean = (hidden.float() * present).sum(1) / present.sum(1)
                early = self.early(torch.cat([hidden[:, 0].float(), mean], -1))[:, 0]
        pooled = functional.gelu(self._linear(hidden[:, 0], "pooler.dense"))
        return early, self.head(functional.dropout(pooled.float(), 0.1, self.training))

    def learned(self) -> dict[str, np.ndarray]:
        """What is shipped: a change to each weight as two factors, and the heads."""
        tensors: dict[str, Tensor] = {}
        for name, (down, up) in self.adapters.items():
            tensors |= {f"{name}.down": down, f"{name}.up": up * GAIN}
        for name, head in (("early", self.early), ("classifier", self.head)):
            tensors |= {f"{name}.weight": head.weight, f"{name}.bias": head.bias}
        return {name: tensor.detach().half().cpu().numpy() for name, tensor in tensors.items()}

    def resume(self, learned: Mapping[str, np.ndarray]) -> None:
        """Start from what `learned` gave."""
        tensors = {name: torch.tensor(array).float() for name, array in learned.items()}
        for name, (down, up) in self.adapters.items():
            down.data, up.data = tensors[f"{name}.down"], tensors[f"{name}.up"] / GAIN
        for name, head in (("early", self.early), ("classifier", self.head)):
            head.weight.data, head.bias.data = tensors[f"{name}.weight"], tensors[f"{name}.bias"]

    def _layer(self, hidden: Tensor, distances: Tensor, padding: Tensor, name: str) -> Tensor:
        attended = self._attend(hidden, distances, padding, f"{name}.attention.self")
        if name == layer_name(LAYERS - 1):
            # Only the first token is read from the last layer.
            hidden, attended = hidden[:, :1], attended[:, :1]
        hidden = self._add(hidden, attended, f"{name}.attention.output")
        widened = functional.gelu(self._linear(hidden, f"{name}.intermediate.dense"))
        return self._add(hidden, widened, f"{name}.output")

    def _attend(self, hidden: Tensor, distances: Tensor, padding: Tensor, name: str) -> Tensor:
        queries, keys, values = (
            self._heads(hidden, f"{name}.{part}_proj") for part in ("query", "key", "value")
        )
        position_keys = self._heads(distances.flip(0), f"{name}.key_proj")
        position_queries = self._heads(distances, f"{name}.query_proj")
        scores = (
            queries @ keys.mT
            + _by_position(torch.einsum("bhld,hpd->bhlp", queries, position_keys))
            + _by_position(torch.einsum("bhld,hpd->bhlp", keys, position_queries)).mT
        ) / (3 * WIDTH / HEADS) ** 0.5
        return ((scores + padding).softmax(-1) @ values).transpose(1, 2).flatten(2)

    def _heads(self, values: Tensor, name: str) -> Tensor:
        return self._linear(values, name).unflatten(-1, (HEADS, -1)).transpose(-2, -3).contiguous()

    def _add(self, hidden: Tensor, update: Tensor, name: str) -> Tensor:
        return self._normalise(hidden + self._linear(update, f"{name}.dense"), name)

    def _linear(self, values: Tensor, name: str) -> Tensor:
        rows = values.flatten(0, -2)
        result = functional.linear(rows, self.base[f"{name}.weight"], self.base[f"{name}.bias"])
        if name in self.adapters:
            down, up = (factor.to(values.dtype) for factor in self.adapters[name])
            result = result.addmm_(rows @ down.T, up.T, alpha=GAIN)
        return result.unflatten(0, values.shape[:-1])

    def _normalise(self, values: Tensor, name: str) -> Tensor:
        scale, shift = (self.base[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(values, (WIDTH,), scale, shift, EPSILON)


def _adapter(outputs: int, inputs: int) -> tuple[nn.Parameter, nn.Parameter]:
    down = torch.randn(RANK, inputs) / (3 * inputs) ** 0.5
    return nn.Parameter(down), nn.Parameter(torch.zeros(outputs, RANK))


def _by_position(scores: Tensor) -> Tensor:
    """From a score for each distance to one for each position, by shifting each row one further."""
    length = scores.shape[-2]
    shifted = scores.flatten(-2)[..., length - 1 : -1]
    return shifted.unflatten(-1, (length, 2 * length - 2))[..., :length]
