"""VideoMAE's objective: hide the same 90% of the patches in every frame, and paint them back."""

from pathlib import Path

import torch
from transformers import VideoMAEConfig, VideoMAEForPreTraining, VideoMAEModel
from transformers.utils.constants import IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD

from vqa.encoders.pixels import Normalizer, read_processor
from vqa.errors import InputError
from vqa.runtime.devices import Compute
from vqa.runtime.hub import read_json
from vqa.runtime.weights import load_weights
from vqa.training.pretraining.objective import Objective
from vqa.training.pretraining.views import Dice, Windows

HIDDEN = 0.9
HEAD_WIDTH = 32
NEW_FRAMES, NEW_SIZE = 16, 128


def tube_mask(dice: Dice, times: int, places: int) -> torch.Tensor:
    """Return (windows, times x places): True where a token is hidden."""
    ranks = dice.between(0, 1, places).argsort(-1)
    return (ranks < min(round(HIDDEN * places), places - 1)).repeat(1, times)


class Masking(Objective):
    """Starts from a VideoMAE checkpoint, or else from scratch with `layers` of `width`."""

    def __init__(
        self,
        start: Path | None,
        compute: Compute,
        frames: int | None,
        size: int | None,
        width: int,
        layers: int,
    ) -> None:
        super().__init__()
        if start is None:
            config = _new_config(frames or NEW_FRAMES, size or NEW_SIZE, width, layers)
            self.scaling = {"image_mean": IMAGENET_DEFAULT_MEAN, "image_std": IMAGENET_DEFAULT_STD}
        else:
            config = VideoMAEConfig.from_dict(read_json(start, "config.json"))
            config.update(
                {"num_frames": frames or config.num_frames, "image_size": size or config.image_size}
            )
            self.scaling = read_processor(start)
        self.frames, self.size = config.num_frames, config.image_size
        if (
            self.frames % config.tubelet_size
            or self.size % config.patch_size
            or self.size < 2 * config.patch_size
        ):
            raise InputError(
                f"this VideoMAE needs a multiple of {config.tubelet_size} frames, and a size of two or more "
                f"patches of {config.patch_size} px, not {self.frames} frames at {self.size} px"
            )
        network = VideoMAEForPreTraining(config)
        if start is not None:
            if config.architectures == ["VideoMAEForPreTraining"]:
                network.load_state_dict(load_weights(VideoMAEForPreTraining, start, compute).state_dict())
            else:  # A fine-tuned checkpoint has dropped its decoder, so that part is learned anew.
                network.videomae.load_state_dict(load_weights(VideoMAEModel, start, compute).state_dict())
        for part in (
            network,
            network.videomae.embeddings,
        ):  # These tables are no buffers, and would stay behind.
            part.position_embeddings = part.position_embeddings.to(compute.device)
        self.network = network.to(compute.device)
        config.update({"architectures": ["VideoMAEForPreTraining"], "dtype": "float32"})
        self.config = config.to_diff_dict()
        self.scaling = {"image_processor_type": "VideoMAEImageProcessor", **self.scaling} | {
            "size": {"shortest_edge": self.size},
            "crop_size": {"height": self.size, "width": self.size},
        }
        self.rate = 1e-3 if start is None else 1e-4
        self._grid = self.frames // config.tubelet_size, (self.size // config.patch_size) ** 2
        self._normalize = Normalizer(Path(), self.scaling, compute)

    def forward(self, windows: Windows, dice: Dice) -> torch.Tensor:
        return self.network(self._normalize(windows.pixels).contiguous(), tube_mask(dice, *self._grid)).loss


def _new_config(frames: int, size: int, width: int, layers: int) -> VideoMAEConfig:
    if width % (2 * HEAD_WIDTH):
        raise InputError(f"the width must be a multiple of {2 * HEAD_WIDTH}, not {width}")
    return VideoMAEConfig(
        num_frames=frames,
        image_size=size,
        hidden_size=width,
        num_hidden_layers=layers,
        num_attention_heads=width // HEAD_WIDTH,
        intermediate_size=4 * width,
        use_mean_pooling=False,
        decoder_hidden_size=width // 2,
        decoder_num_hidden_layers=max(1, layers // 3),
        decoder_num_attention_heads=width // (2 * HEAD_WIDTH),
        decoder_intermediate_size=2 * width,
    )
