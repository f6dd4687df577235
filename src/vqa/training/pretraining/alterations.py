"""SlowFast's objective: tell how a window was altered. Its speed, order, camera move and mover are known."""

import re
from pathlib import Path

import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits, layer_norm, pad, smooth_l1_loss

from vqa.encoders.networks.slowfast import THINNER, SlowFast
from vqa.encoders.networks.slowfast_checkpoints import load_slowfast, model_type, read_scaling
from vqa.encoders.pixels import Normalizer
from vqa.errors import InputError
from vqa.runtime.devices import Compute
from vqa.training.pretraining.objective import Objective
from vqa.training.pretraining.views import Dice, Windows, add_movers

_READS_A_LATERAL = re.compile(r"network\.slow\.[1-4]\.0\.(a|shortcut)\.conv\.weight")
_SLOW_PACE = 0.02  # These labels say nothing of what things are, which the slow pathway must not forget.
_BOTH = 0.1  # Share of the steps in which the slow pathway runs: it triples their cost.


class Alterations(Objective):
    """Trains the fast pathway, the laterals, and the slow pathway's layers that read them."""

    network: SlowFast

    def __init__(self, start: Path, compute: Compute, frames: int | None, size: int | None) -> None:
        super().__init__()
        network = load_slowfast(start)
        layout = network.layout
        self.frames, self.size = frames or layout.num_frames, size or layout.image_size
        if self.frames % layout.alpha or self.size < 32:
            raise InputError(
                f"this SlowFast needs a multiple of {layout.alpha} frames at 32 px or more, "
                f"not {self.frames} frames at {self.size} px"
            )
        self.network = network
        self.head = nn.Linear(layout.width, 7)
        nn.init.zeros_(self.head.weight)
        for name, parameter in network.slow.named_parameters("network.slow"):
            parameter.requires_grad_(bool(_READS_A_LATERAL.fullmatch(name)))
        network.slow.eval()  # Its batch norms keep their statistics.
        self.to(compute.device)
        self.config = layout.model_dump() | {"num_frames": self.frames, "image_size": self.size}
        self.scaling = read_scaling(start)
        self.rate = 3e-3 if model_type(start) == "resnet" else 3e-4
        self._normalize = Normalizer(start, self.scaling, compute)

    def forward(self, windows: Windows, dice: Dice) -> torch.Tensor:
        with torch.autocast(windows.pixels.device.type, enabled=False):  # bf16 cannot place a pixel.
            pixels, travel = add_movers(windows.pixels, dice)
        encode = self._both if dice.chance(_BOTH)[0] else self._fast_alone
        guesses = self.head(encode(self._normalize(pixels))).float()
        # Each is scaled to a spread of about 1.
        amounts = [2 * travel, 4 * windows.pan, 8 * windows.zoom, 2 * (windows.seconds / 2).log()]
        order = binary_cross_entropy_with_logits(guesses[:, -1], windows.backwards.float())
        return smooth_l1_loss(guesses[:, :-1], torch.column_stack(amounts), beta=0.3) + order / 4

    def pace(self, name: str) -> float:
        return _SLOW_PACE if _READS_A_LATERAL.fullmatch(name) else 1.0

    def _both(self, frames: torch.Tensor) -> torch.Tensor:
        """Map (windows, frames, 3, size, size) to (windows, width): the slow mean, then the fast one."""
        slow, fast = (maps.float().mean((2, 3, 4)) for maps in self.network(frames)[-1])
        # The slow pathway is eight times as wide, and would otherwise drown out the fast one.
        return torch.cat([layer_norm(slow, slow.shape[1:]) / THINNER, fast], dim=1)

    def _fast_alone(self, frames: torch.Tensor) -> torch.Tensor:
        """Like `_both`, with zeros for the slow pathway."""
        maps = frames.transpose(1, 2)
        for stage in self.network.fast:
            maps = stage(maps)
        return pad(maps.float().mean((2, 3, 4)), (THINNER * maps.shape[1], 0))
