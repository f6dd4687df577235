"""Qwen-VL's positions: a picture's tokens sit on a grid, and use up only as many places as its side."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import torch

from vqa.errors import ModelError
from vqa.language.prompts import Prompt


class Grid:
    """`model` is the VLM without its head. It works out the positions itself."""

    def __init__(self, model: Any) -> None:
        self._model = model
        self._config = model.config

    @staticmethod
    def of(vlm: Any) -> Grid | None:
        """Return None for a model that counts its tokens one by one."""
        if not hasattr(vlm.base_model, "get_rope_index"):
            return None
        if not hasattr(vlm.config, "vision_start_token_id"):
            raise ModelError(f"the positions of a {vlm.config.model_type} model are not supported")
        return Grid(vlm.base_model)

    def shifts(self, prompt: Prompt) -> torch.Tensor:
        """Return (3, tokens): each token's position in time, height and width, less its plain count."""
        merge = self._config.vision_config.spatial_merge_size
        sides = [merge * math.isqrt(len(picture)) for picture in self._pictures(prompt)]
        kinds = self._kinds(prompt)[None].long()
        positions, _ = self._model.get_rope_index(
            input_ids=kinds * self._config.image_token_id,
            mm_token_type_ids=kinds,
            image_grid_thw=torch.tensor([[1, side, side] for side in sides]) if sides else None,
        )
        return positions[:, 0] - torch.arange(kinds.shape[1])

    def later_layers(self, prompts: Sequence[Prompt], embeddings: torch.Tensor) -> dict[str, Any]:
        """Return what Qwen3-VL adds to the pictures' tokens after each of its first layers."""
        width = embeddings.shape[-1]
        pictures = [picture[:, width:] for prompt in prompts for picture in self._pictures(prompt)]
        if not pictures or not pictures[0].numel():
            return {}
        return {
            "visual_pos_masks": torch.nn.utils.rnn.pad_sequence(
                list(map(self._kinds, prompts)), batch_first=True
            ),
            "deepstack_visual_embeds": list(torch.cat(pictures).to(embeddings).split(width, dim=-1)),
        }

    def _pictures(self, prompt: Prompt) -> list[torch.Tensor]:
        return [part for part, is_picture in self._marked(prompt) if is_picture]

    def _kinds(self, prompt: Prompt) -> torch.Tensor:
        """Return (tokens,): True for a picture's. Motion tokens count as text."""
        lengths = [1 if isinstance(part, int) else len(part) for part in prompt]
        return torch.tensor([is_picture for _, is_picture in self._marked(prompt)]).repeat_interleave(
            torch.tensor(lengths)
        )

    def _marked(self, prompt: Prompt) -> list[tuple[Any, bool]]:
        start = self._config.vision_start_token_id
        return [
            (part, isinstance(part, torch.Tensor) and isinstance(before, int) and before == start)
            for before, part in pairwise([None, *prompt])
        ]
