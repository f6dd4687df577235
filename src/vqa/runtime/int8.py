"""Linear layers in 8-bit integers, which an x86 CPU without bf16 multiplies twice as fast as floats."""

from functools import cached_property
from typing import Any

import numpy as np
import torch
from scipy.linalg import hadamard
from torch import nn

SMALLEST = 256  # Rows or columns: below it rounding costs more time than it saves.
_BLOCK = 64
_AT_ONCE = 2**19  # Inputs rounded together, so that they stay in the processor's cache.
# AVX2 adds pairs of products in 16 bits. With weights of 7 bits that sum cannot overflow.
_WEIGHT_LEVELS = 63
# A transformer has a few huge channels, which would take the whole range. Rotating inputs and weights
# alike spreads them over a block and leaves the product as it was.
_SIGNS = np.random.RandomState(0).choice([-1, 1], (_BLOCK, 1))
_ROTATION = torch.from_numpy(_SIGNS * hadamard(_BLOCK) / _BLOCK**0.5).float()
_PLAIN_FLOATS = (1.0, 0, torch.float32, "none", (), "")  # Output scale, zero and type; no activation.


@torch.no_grad()
def to_int8(model: nn.Module) -> None:
    """Replace the large linear layers of a frozen float32 model."""
    for parent in list(model.modules()):
        for name, layer in parent.named_children():
            if type(layer) is nn.Linear and all(
                side >= SMALLEST and side % _BLOCK == 0 for side in layer.weight.shape
            ):
                setattr(parent, name, Int8Linear(layer))
    # Copying what is left lets go of the mapped checkpoint, and of the memory that it holds.
    for tensor in (*model.parameters(), *model.buffers()):
        tensor.data = tensor.data.clone()


def weight_rows(layer: nn.Linear, rows: list[int]) -> torch.Tensor:
    """Return the weights of some of any linear layer's outputs, in float32 on the CPU."""
    return layer._matrix.rows(rows) if isinstance(layer, Int8Linear) else layer.weight[rows].float().cpu()


class Int8Linear(nn.Linear):
    """Still an `nn.Linear`, so that a LoRA can wrap it. Its `weight` is empty."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__(layer.in_features, layer.out_features, device="meta")
        self.weight = nn.Parameter(torch.empty(0), requires_grad=False)
        self.bias = layer.bias
        self._matrix = _Matrix(layer.weight)

    def forward(self, input: torch.Tensor) -> torch.Tensor:
        output = _Learning.apply(input, self._matrix) if input.requires_grad else self._matrix.times(input)
        return output if self.bias is None else output.add_(self.bias)


class _Matrix:
    """Weights of (outputs, inputs), with a scale per output."""

    def __init__(self, weight: torch.Tensor) -> None:
        levels, self._scales = torch.empty(weight.shape, dtype=torch.int8), torch.empty(len(weight))
        # Float copies of whole matrices would leave gigabytes of holes in the heap.
        for rows in (slice(first, first + _BLOCK) for first in range(0, len(weight), _BLOCK)):
            rotated = _rotate(weight[rows], _ROTATION)
            scales = _peaks(rotated) / _WEIGHT_LEVELS
            levels[rows], self._scales[rows] = rotated.div_(scales).round_(), scales[:, 0]
        self._zeros = torch.zeros(len(weight), dtype=torch.long)
        self._packed = torch.ops.onednn.qlinear_prepack(levels, None)

    def times(self, rows: torch.Tensor) -> torch.Tensor:
        """Map (..., inputs) to (..., outputs). Each row has its own scale, whatever else is in the batch."""
        levels, scales = _rounded(rows)
        product: torch.Tensor = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, 128, self._packed, self._scales, self._zeros, None, *_PLAIN_FLOATS
        )
        return product.mul_(scales)

    def rows(self, rows: list[int]) -> torch.Tensor:
        return _rotate(self._levels[rows] * self._scales[rows, None], _ROTATION.T)

    @cached_property
    def _levels(self) -> torch.Tensor:
        return self._packed.to_dense().T

    @cached_property
    def transposed(self) -> _Matrix:
        rotated = self._packed.to_dense().T * self._scales[:, None]
        return _Matrix(_rotate(rotated, _ROTATION.T).T)


class _Learning(torch.autograd.Function):
    """Passes gradients through the frozen weights, as if nothing had been rounded."""

    @staticmethod
    def forward(context: Any, rows: torch.Tensor, matrix: _Matrix) -> torch.Tensor:
        context.matrix = matrix
        return matrix.times(rows)

    @staticmethod
    def backward(context: Any, gradient: torch.Tensor) -> tuple[torch.Tensor, None]:
        return context.matrix.transposed.times(gradient), None


def _rounded(batch: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """Map (..., inputs) to its rotated levels about 128, and (..., 1) scales."""
    rows = batch.reshape(-1, batch.shape[-1])
    levels, scales = torch.empty(rows.shape, dtype=torch.uint8), torch.empty(len(rows), 1)
    count = max(1, _AT_ONCE // rows.shape[1])
    for part in (slice(first, first + count) for first in range(0, len(rows), count)):
        rotated = _rotate(rows[part], _ROTATION)
        scales[part] = _peaks(rotated).div_(127)
        levels[part] = rotated.div_(scales[part]).add_(128.5)
    return levels.view(batch.shape), scales.view(*batch.shape[:-1], 1)


def _rotate(rows: torch.Tensor, rotation: torch.Tensor) -> torch.Tensor:
    return (rows.reshape(-1, _BLOCK) @ rotation).view(rows.shape)


def _peaks(rows: torch.Tensor) -> torch.Tensor:
    return rows.abs().amax(-1, keepdim=True).clamp_min_(1e-30)
