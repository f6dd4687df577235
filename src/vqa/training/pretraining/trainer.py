"""Take optimiser steps, and keep enough on disk to carry on after an interruption."""

import math
from pathlib import Path
from typing import Any

import torch

from vqa.errors import InputError, ModelError
from vqa.runtime.devices import Compute
from vqa.runtime.files import replacing
from vqa.training.pretraining.footage import Stretches
from vqa.training.pretraining.objective import Objective
from vqa.training.pretraining.views import Dice, draw_windows

STATE_VERSION = 1
WARM_UP = 0.05  # Of the run.


class Trainer:
    """`recipe` tells this run from others, whose saved state it must not take up."""

    def __init__(
        self, objective: Objective, compute: Compute, batch: int, seed: int, recipe: dict[str, Any]
    ) -> None:
        self.losses: list[float] = []
        self.seconds = 0.0
        self._objective, self._compute, self._batch, self._seed = objective, compute, batch, seed
        self._recipe = recipe
        self._learning = {name: value for name, value in objective.named_parameters() if value.requires_grad}
        groups: dict[tuple[float, float], list[torch.Tensor]] = {}
        for name, value in self._learning.items():
            groups.setdefault((objective.pace(name), 0.05 * (value.ndim > 1)), []).append(value)
        self._optimizer = torch.optim.AdamW(
            [
                {"params": values, "pace": pace, "weight_decay": decay}
                for (pace, decay), values in groups.items()
            ],
            betas=(0.9, 0.95),
            fused=True,
        )

    def step(self, stretches: Stretches, progress: float) -> None:
        """Learn from one batch, `progress` of the way through the run."""
        objective, device = self._objective, self._compute.device
        schedule = min(1, 0.02 + progress / WARM_UP) * (1 + math.cos(math.pi * progress)) / 2
        for group in self._optimizer.param_groups:
            group["lr"] = objective.rate * group["pace"] * schedule
        dice = Dice((self._seed * 1_000_003 + len(self.losses)) % 2**63, self._batch, device)
        windows = draw_windows(stretches, dice, objective.frames, objective.size)
        with torch.autocast(device.type, torch.bfloat16, enabled=self._compute.dtype == torch.bfloat16):
            loss = objective(windows, dice)
        self._optimizer.zero_grad()
        loss.backward()
        if not torch.nn.utils.clip_grad_norm_(self._learning.values(), 1.0).isfinite():
            raise ModelError(f"training diverged at step {len(self.losses) + 1}; try a lower --learning-rate")
        self._optimizer.step()
        self.losses.append(loss.item())

    def save(self, path: Path) -> None:
        state = {
            "version": STATE_VERSION,
            "recipe": self._recipe,
            "weights": self._objective.state_dict(),
            "optimizer": self._optimizer.state_dict(),
            "losses": self.losses,
            "seconds": self.seconds,
        }
        with replacing(path) as scratch, scratch.open("wb") as file:
            torch.save(state, file)

    def resume(self, path: Path) -> None:
        way_out = "delete it to start again, or choose another folder"
        try:
            state = torch.load(path, map_location="cpu", weights_only=True)
            version, recipe = state["version"], state["recipe"]
        except Exception as error:  # Each kind of broken pickle raises something else.
            raise ModelError(f"cannot read the unfinished run {path}; {way_out}") from error
        if version != STATE_VERSION:
            raise ModelError(f"{path} was written by another version of motion-vqa; {way_out}")
        if changed := [name for name, value in self._recipe.items() if recipe.get(name) != value]:
            raise InputError(f"{path} is an unfinished run with a different {changed[0]}; {way_out}")
        self._objective.load_state_dict(state["weights"])
        self._optimizer.load_state_dict(state["optimizer"])
        self.losses, self.seconds = state["losses"], state["seconds"]
