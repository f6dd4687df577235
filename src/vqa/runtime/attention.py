"""A faster attention for the encoders on a CPU, through transformers' own attention interface."""

from typing import Any

import torch
from transformers import AttentionInterface

from vqa.runtime.devices import Compute

_BY_HEAD = "vqa_by_head"


def encoder_attention(compute: Compute) -> str:
    """Return the `attn_implementation` that suits an encoder with no mask."""
    return _BY_HEAD if compute.device.type == "cpu" and compute.dtype == torch.bfloat16 else "sdpa"


def _attend_by_head(
    module: torch.nn.Module,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    attention_mask: None,
    scaling: float | None = None,
    **_: Any,
) -> tuple[torch.Tensor, None]:
    """Map (batch, heads, tokens, width) to (batch, tokens, heads, width).

    Plain products on as many heads as fit the processor's cache take half the time of torch's
    fused bf16 kernel.
    """
    heads = max(1, 2**20 // (query.shape[2] * key.shape[2]))
    scaled = query * (scaling or query.shape[-1] ** -0.5)
    parts = zip(scaled.split(heads, 1), key.split(heads, 1), value.split(heads, 1), strict=True)
    return torch.cat([((q @ k.mT).softmax(-1) @ v).transpose(1, 2) for q, k, v in parts], dim=2), None


AttentionInterface.register(_BY_HEAD, _attend_by_head)
