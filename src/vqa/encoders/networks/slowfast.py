"""SlowFast (Feichtenhofer et al., 2019): two ResNets at two frame rates, the fast feeding the slow."""

from collections import OrderedDict
from typing import Literal

import torch
from pydantic import BaseModel, PositiveInt
from torch import nn

THINNER = 8  # The fast pathway has this many times fewer channels: 1 / beta.
_SLOW_REACH = (1, 1, 3, 3)  # Frames that a block of each stage sees. Early ones gain nothing from more.

Maps = tuple[torch.Tensor, torch.Tensor]  # slow and fast, each (batch, channels, frames, rows, columns)


class Layout(BaseModel, frozen=True, extra="forbid"):
    """A SlowFast's config.json."""

    model_type: Literal["slowfast"] = "slowfast"
    format_version: Literal[1] = 1
    alpha: PositiveInt = 8  # Fast frames to each slow one.
    depths: tuple[PositiveInt, PositiveInt, PositiveInt, PositiveInt] = (3, 4, 6, 3)
    stem_width: PositiveInt = 64
    lateral_reach: PositiveInt = 9  # Frames: more than alpha, so that every fast frame is passed on.
    slow_padding: Literal["zeros", "replicate"] = "replicate"  # Zeros would make a still video's ends differ.
    num_frames: PositiveInt = 32
    image_size: PositiveInt = 128

    @property
    def width(self) -> int:
        return 32 * (self.stem_width + self.stem_width // THINNER)


class Unit(nn.Sequential):
    """A convolution over `reach` frames and `side` by `side` pixels, and its batch norm."""

    conv: nn.Conv3d
    norm: nn.BatchNorm3d

    def __init__(
        self,
        inputs: int,
        outputs: int,
        reach: int = 1,
        side: int = 1,
        stride: tuple[int, int, int] = (1, 1, 1),
        padding: Literal["zeros", "replicate"] = "zeros",
    ) -> None:
        kernel, margins = (reach, side, side), (reach // 2, side // 2, side // 2)
        mode = padding if reach > 1 else "zeros"
        conv = nn.Conv3d(inputs, outputs, kernel, stride, margins, bias=False, padding_mode=mode)
        super().__init__(OrderedDict(conv=conv, norm=nn.BatchNorm3d(outputs)))


class Bottleneck(nn.Module):
    def __init__(
        self, inputs: int, outputs: int, reach: int, stride: int, padding: Literal["zeros", "replicate"]
    ) -> None:
        super().__init__()
        inner, strides = outputs // 4, (1, stride, stride)
        self.a = Unit(inputs, inner, reach, padding=padding)
        self.b = Unit(inner, inner, side=3, stride=strides)
        self.c = Unit(inner, outputs)
        self.shortcut = nn.Identity() if inputs == outputs else Unit(inputs, outputs, stride=strides)

    def forward(self, maps: torch.Tensor) -> torch.Tensor:
        return (self.shortcut(maps) + self.c(self.b(self.a(maps).relu()).relu())).relu()


class SlowFast(nn.Module):
    """`slow` and `fast` each hold a stem and four stages. A lateral joins them before each stage."""

    def __init__(self, layout: Layout) -> None:
        super().__init__()
        self.layout = layout
        width = layout.stem_width
        self.slow = nn.ModuleList([_stem(width, 1)])
        self.fast = nn.ModuleList([_stem(width // THINNER, 5)])
        self.laterals = nn.ModuleList()
        for number, depth in enumerate(layout.depths):
            thin, outputs, stride = width // THINNER, layout.stem_width * 4 << number, 2 if number else 1
            self.laterals.append(Unit(thin, 2 * thin, layout.lateral_reach, stride=(layout.alpha, 1, 1)))
            self.slow.append(
                _stage(width + 2 * thin, outputs, depth, _SLOW_REACH[number], stride, layout.slow_padding)
            )
            self.fast.append(_stage(thin, outputs // THINNER, depth, 3, stride, "zeros"))
            width = outputs

    def forward(self, frames: torch.Tensor) -> list[Maps]:
        """Map (batch, frames, 3, height, width) to what the stems and each stage make of it."""
        video, count = frames.transpose(1, 2), frames.shape[1]
        chosen = torch.linspace(
            0, count - 1, count // self.layout.alpha
        ).long()  # As PyTorchVideo picks them.
        stages = [(self.slow[0](video[:, :, chosen]), self.fast[0](video))]
        for number, lateral in enumerate(self.laterals, start=1):
            slow, fast = stages[-1]
            joined = torch.cat([slow, lateral(fast).relu()], dim=1)
            stages.append((self.slow[number](joined), self.fast[number](fast)))
        return stages


def _stem(outputs: int, reach: int) -> nn.Module:
    pool = nn.MaxPool3d((1, 3, 3), (1, 2, 2), (0, 1, 1))
    return nn.Sequential(Unit(3, outputs, reach, 7, (1, 2, 2)), nn.ReLU(), pool)


def _stage(
    inputs: int, outputs: int, depth: int, reach: int, stride: int, padding: Literal["zeros", "replicate"]
) -> nn.Module:
    rest = (Bottleneck(outputs, outputs, reach, 1, padding) for _ in range(depth - 1))
    return nn.Sequential(Bottleneck(inputs, outputs, reach, stride, padding), *rest)
