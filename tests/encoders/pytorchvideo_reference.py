"""What PyTorchVideo 0.1.5's `slowfast_r50` makes of seeded weights. Run this file to get EXPECTED again."""

import re
import zlib

import numpy as np
import torch

EXPECTED = [[0.02623, 0.41765, 3.94402, 0.40229], [0.0, 4.81547, 2.01035, 0.97301]]


def frames():
    return torch.from_numpy(np.random.RandomState(0).normal(size=(1, 32, 3, 32, 32))).float()


def fill(weights):
    """Seed each weight by its name, so that one under a wrong name changes the result."""
    for name, value in weights.items():
        if value.is_floating_point():
            draws = np.random.RandomState(zlib.crc32(name.encode())).uniform(-1, 1, value.shape)
            scale, shift = (2 / value[0].numel() ** 0.5, 0) if value.ndim > 1 else (0.1, 0)
            shift += value.ndim == 1 and name.endswith(("weight", "var"))
            value.copy_(torch.from_numpy(draws * scale + shift))
    return weights


def published_name(name):
    part, stage, rest = name.split(".", 2)
    if part == "laterals":
        return f"blocks.{stage}.multipathway_fusion.{rest.replace('conv', 'conv_fast_to_slow')}"
    rest = re.sub(r"shortcut\.(conv|norm)", r"branch1_\1", rest)
    rest = re.sub(r"\.([abc])\.(conv|norm)", r".branch2.\2_\1", rest)
    rest = rest.removeprefix("0.") if stage == "0" else f"res_blocks.{rest}"
    return f"blocks.{stage}.multipathway_blocks.{int(part == 'fast')}.{rest}"


if __name__ == "__main__":
    from pytorchvideo.models.hub import slowfast_r50

    model, video = slowfast_r50().eval(), frames().transpose(1, 2)
    fill(model.state_dict())
    pathways = [video[:, :, torch.linspace(0, 31, 8).long()], video]
    for block in model.blocks[:5]:
        pathways = block(pathways)
    print([[round(mean, 5) for mean in maps[0, :4].mean((1, 2, 3)).tolist()] for maps in pathways])
