"""A BERT sentence encoder with mean pooling, in NumPy, so that it needs no 2 GB of PyTorch."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]


class SentenceEncoder:
    def __init__(self, weights: Mapping[str, Array], layers: int, heads: int) -> None:
        self._weights = weights
        self._layers = layers
        self._heads = heads

    def encode(self, tokens: Sequence[int]) -> Array:
        """A unit vector."""
        word, position, kind = (
            self._weights[f"embeddings.{name}_embeddings.weight"]
            for name in ("word", "position", "token_type")
        )
        x = self._normalised(word[list(tokens)] + position[: len(tokens)] + kind[0], "embeddings")
        for layer in (f"encoder.layer.{number}" for number in range(self._layers)):
            x = self._added(x, self._attend(x, layer), f"{layer}.attention.output")
            h = self._linear(x, f"{layer}.intermediate.dense")
            gelu = 0.5 * h * (1 + np.tanh(0.7978846 * (h + 0.044715 * h * h * h)))
            x = self._added(x, gelu, f"{layer}.output")
        mean: Array = x.mean(axis=0)
        return mean / float(np.linalg.norm(mean))

    def _attend(self, x: Array, layer: str) -> Array:
        query, key, value = (
            self._linear(x, f"{layer}.attention.self.{part}")
            .reshape(len(x), self._heads, -1)
            .transpose(1, 0, 2)
            for part in ("query", "key", "value")
        )
        scores = query @ key.transpose(0, 2, 1) / query.shape[-1] ** 0.5
        shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
        mixed: Array = shares / shares.sum(axis=-1, keepdims=True) @ value
        return mixed.transpose(1, 0, 2).reshape(x.shape)

    def _added(self, x: Array, change: Array, name: str) -> Array:
        return self._normalised(x + self._linear(change, f"{name}.dense"), name)

    def _linear(self, x: Array, name: str) -> Array:
        return x @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _normalised(self, x: Array, name: str) -> Array:
        scale, shift = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        spread = np.sqrt(x.var(axis=-1, keepdims=True) + 1e-12)
        scaled: Array = (x - x.mean(axis=-1, keepdims=True)) / spread * scale + shift
        return scaled
