"""SlowFast: from `vqa pretrain`, from a PyTorchVideo file, or inflated from a ResNet."""

import warnings
from pathlib import Path

import torch
from torch.nn.functional import avg_pool3d

from vqa.encoders.networks.slowfast_checkpoints import load_slowfast, model_type, read_layout, read_scaling
from vqa.encoders.pixels import Normalizer
from vqa.encoders.pooling import TRACE_WIDTH, magnitude, pooled
from vqa.encoders.protocol import Encoded, Pixels
from vqa.encoders.sampling import Sampling
from vqa.errors import ModelError, VqaWarning
from vqa.runtime.devices import Compute, device_memory

PUBLISHED = "microsoft/resnet-50"


def reads(folder: Path) -> bool:
    return folder.is_file() or model_type(folder) == "resnet"


def width(folder: Path) -> int:
    return read_layout(folder).width + TRACE_WIDTH


def sampling(folder: Path) -> Sampling:
    layout = read_layout(folder)
    return Sampling(motion_frames=layout.num_frames, motion_size=layout.image_size)


class Encoder:
    def __init__(self, folder: Path, compute: Compute, frames: int, size: int) -> None:
        network = load_slowfast(folder)
        if frames % network.layout.alpha:
            raise ModelError(
                f"the SlowFast in {folder} needs a multiple of {network.layout.alpha} frames, not {frames}"
            )
        if model_type(folder) == "resnet":
            advice = "`vqa pretrain VIDEOS -o DIR --from slowfast` trains it"
            warnings.warn(
                f"a SlowFast inflated from a ResNet has an untrained fast pathway; {advice}", VqaWarning, 2
            )
        with device_memory():
            self._network = network.to(compute.device, compute.dtype).eval()
        self._normalize = Normalizer(folder, read_scaling(folder), compute)

    @torch.no_grad()
    def encode(self, windows: list[Pixels]) -> list[Encoded]:
        """The vector holds the slow pathway's mean, the fast one's, and the trace of a middle stage."""
        stages = self._network(self._normalize(windows))
        slow, fast = (maps.float().mean((2, 3, 4)) for maps in stages[-1])
        sharp = avg_pool3d(stages[2][0].float(), (1, 2, 2))  # The last slow stage that does not mix frames.
        return pooled(
            sharp.movedim(1, -1), torch.cat([slow, fast * magnitude(slow) / magnitude(fast)], dim=-1)
        )
