"""Draw altered windows from decoded footage, on the training device. Each alteration is an exact label."""

from dataclasses import dataclass

import torch
from torch.nn.functional import affine_grid, grid_sample

from vqa.training.pretraining.footage import FRAMES, Stretches


class Dice:
    """One step's random numbers, per window. They depend on the seed alone, so a run can resume."""

    def __init__(self, seed: int, windows: int, device: torch.device) -> None:
        self._generator = torch.Generator(device).manual_seed(seed)
        self._windows, self._device = windows, device

    def between(self, low: float, high: float, *shape: int) -> torch.Tensor:
        unit = torch.rand(self._windows, *shape, generator=self._generator, device=self._device)
        return low + (high - low) * unit

    def chance(self, share: float, *shape: int) -> torch.Tensor:
        return self.between(0, 1, *shape) < share


@dataclass(frozen=True)
class Windows:
    pixels: torch.Tensor  # (windows, frames, size, size, 3), from 0 to 255
    seconds: torch.Tensor  # (windows,): how much of the footage each spans
    backwards: torch.Tensor  # (windows,)
    pan: torch.Tensor  # (windows, 2): the camera's travel right and down, in half-widths
    zoom: torch.Tensor  # (windows,): log of how much the view widens


def draw_windows(stretches: Stretches, dice: Dice, frames: int, size: int) -> Windows:
    """Take windows at any speed, either way round, mirrored, relit, and seen by a moving camera."""
    clock = torch.linspace(-0.5, 0.5, frames, device=stretches.seconds.device)
    chosen = (dice.between(0, 1) * len(stretches.seconds)).long().clamp_max(len(stretches.seconds) - 1)
    share, backwards = dice.between(0.25, 1), dice.chance(0.5)
    middle = 0.5 + (1 - share) * dice.between(-0.5, 0.5)
    places = middle[:, None] + torch.where(backwards, -share, share)[:, None] * clock
    pixels = stretches.frames[chosen[:, None], (places * (FRAMES - 1)).round().long()]

    zoom = dice.between(-0.4, 0.4) * dice.chance(0.25)
    widest = dice.between(0.6, 1)
    extent = widest[:, None] * (zoom[:, None] * clock - zoom.abs()[:, None] / 2).exp()
    room = (1 - widest)[:, None]
    travel = dice.between(-2, 2, 2) * dice.chance(0.4)[:, None] * room
    centre = (dice.between(-1, 1, 2) * (room - travel.abs() / 2))[:, None] + travel[:, None] * clock[:, None]
    camera = torch.cat([torch.diag_embed(extent[..., None].expand(-1, -1, 2)), centre[..., None]], dim=-1)
    pixels = torch.where(dice.chance(0.5).view(-1, 1, 1, 1, 1), pixels.flip(3), pixels)
    seen = _relit(_filmed(pixels, camera, size), dice)
    return Windows(seen, share * stretches.seconds[chosen], backwards, travel / widest[:, None], zoom)


def add_movers(pixels: torch.Tensor, dice: Dice) -> tuple[torch.Tensor, torch.Tensor]:
    """Send an oval cut from another window across most windows. Also return its travel: (windows, 2)."""
    frames, size = pixels.shape[1:3]
    clock = torch.linspace(-0.5, 0.5, frames, device=pixels.device)
    present = dice.chance(0.7)
    travel = dice.between(-1.8, 1.8, 2) * dice.between(0.1, 1)[:, None] * present[:, None]
    centre = dice.between(-0.5, 0.5, 2)[:, None] + travel[:, None] * clock[:, None]
    unmoved = torch.eye(2, device=pixels.device).expand(len(pixels), frames, 2, 2)
    cut_out = _filmed(pixels.roll(1, 0), torch.cat([unmoved, -centre[..., None]], dim=-1), size)
    line = torch.linspace(-1, 1, size, device=pixels.device)
    offsets = ((line - centre[..., None]) / dice.between(0.1, 0.5, 1, 2, 1)).square()
    inside = (offsets[:, :, 0, None, :] + offsets[:, :, 1, :, None] < 1) & present.view(-1, 1, 1, 1)
    return torch.where(inside[..., None], cut_out, pixels), travel


def _filmed(pixels: torch.Tensor, camera: torch.Tensor, size: int) -> torch.Tensor:
    """Resample (windows, frames, height, width, 3) through an affine map of (windows, frames, 2, 3)."""
    pictures = pixels.flatten(0, 1).movedim(-1, 1).float()
    grid = affine_grid(camera.flatten(0, 1), [len(pictures), 3, size, size], align_corners=False)
    seen = grid_sample(pictures, grid, padding_mode="reflection", align_corners=False)
    return seen.movedim(1, -1).unflatten(0, pixels.shape[:2])


def _relit(pixels: torch.Tensor, dice: Dice) -> torch.Tensor:
    """Bring half of the windows to an ordinary brightness, and take the colour from some."""
    gain = (dice.between(60, 150) / (pixels.mean((1, 2, 3, 4)) + 1)).clamp(0.5, 8)
    lit = pixels * torch.where(dice.chance(0.5), gain, 1).view(-1, 1, 1, 1, 1)
    return torch.where(dice.chance(0.15).view(-1, 1, 1, 1, 1), lit.mean(-1, keepdim=True), lit).clamp(0, 255)
