"""Fill a SlowFast from its own folder, from a PyTorchVideo file, or from a 2D ResNet."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.torch
import torch
from pydantic import ValidationError
from transformers import ResNetModel

from vqa.encoders.networks.slowfast import THINNER, Layout, SlowFast
from vqa.encoders.pixels import read_processor
from vqa.errors import ModelError, first_line
from vqa.runtime.devices import Compute
from vqa.runtime.hub import read_json
from vqa.runtime.weights import load_weights

Weights = dict[str, torch.Tensor]

_KINETICS_SCALING = {"image_mean": [0.45] * 3, "image_std": [0.225] * 3}
_FROM_PYTORCHVIDEO = (
    (r"^blocks\.(\d)\.multipathway_blocks\.0", r"slow.\1"),
    (r"^blocks\.(\d)\.multipathway_blocks\.1", r"fast.\1"),
    (r"^blocks\.(\d)\.multipathway_fusion", r"laterals.\1"),
    (r"^(slow|fast)\.0", r"\1.0.0"),
    (r"branch1_(conv|norm)", r"shortcut.\1"),
    (r"branch2\.(conv|norm)_([abc])", r"\2.\1"),
    (r"res_blocks\.|_fast_to_slow", ""),
)
_FROM_RESNET = (
    (r"^embedder\.embedder", "slow.0.0"),
    *((rf"^encoder\.stages\.{number}\.layers", f"slow.{number + 1}") for number in range(4)),
    *((rf"layer\.{number}", letter) for number, letter in enumerate("abc")),
    ("convolution", "conv"),
    ("normalization", "norm"),
)


def model_type(checkpoint: Path) -> str | None:
    return "pytorchvideo" if checkpoint.is_file() else read_json(checkpoint, "config.json").get("model_type")


def read_scaling(checkpoint: Path) -> dict[str, Any]:
    return _KINETICS_SCALING if checkpoint.is_file() else read_processor(checkpoint)


def read_layout(checkpoint: Path) -> Layout:
    try:
        if checkpoint.is_file():
            return _kinetics_layout(_read_pytorchvideo(checkpoint))
        config = read_json(checkpoint, "config.json")
        if config["model_type"] == "resnet":
            return _resnet_layout(config)
        return Layout.model_validate(config)
    except (KeyError, ValidationError) as error:
        raise ModelError(
            f"{checkpoint} is not a SlowFast from PyTorchVideo or this version of `vqa pretrain`, "
            "nor a ResNet with bottleneck blocks"
        ) from error


def load_slowfast(checkpoint: Path) -> SlowFast:
    """Return the network in float32 on the CPU, refusing a checkpoint that does not fill it."""
    network = SlowFast(read_layout(checkpoint))
    wanted = network.state_dict()
    if checkpoint.is_file():
        weights = _read_pytorchvideo(checkpoint)
    elif model_type(checkpoint) == "resnet":
        weights = _untrained(wanted) | _inflated(checkpoint, wanted)
    else:
        try:
            weights = safetensors.torch.load_file(checkpoint / "model.safetensors")
        except (OSError, safetensors.SafetensorError) as error:
            raise ModelError(f"cannot load the model in {checkpoint}: {first_line(error)}") from error
    needed = [name for name, value in wanted.items() if value.is_floating_point()]
    if missing := [
        name for name in needed if name not in weights or weights[name].shape != wanted[name].shape
    ]:
        raise ModelError(f"the checkpoint in {checkpoint} lacks {len(missing)} weights, such as {missing[0]}")
    network.load_state_dict(wanted | {name: weights[name] for name in needed})
    return network


def _read_pytorchvideo(path: Path) -> Weights:
    try:
        stored = torch.load(path, map_location="cpu", weights_only=True)
        weights = _renamed(stored.get("model_state", stored), _FROM_PYTORCHVIDEO)
    except Exception as error:  # Each kind of broken pickle raises something else.
        raise ModelError(f"{path} is not a PyTorchVideo checkpoint of plain weights") from error
    if any(name.startswith("detection_head") or name.startswith("model.blocks") for name in weights):
        raise ModelError(f"{path} is a detection checkpoint; give a Kinetics one")
    return weights


def _kinetics_layout(weights: Weights) -> Layout:
    """Shapes tell all but the frame rates, which PyTorchVideo's 8x8 checkpoints share."""
    blocks = [name for name in weights if re.fullmatch(r"slow\.\d\.\d+\.a\.conv\.weight", name)]
    return Layout.model_validate(
        {
            "alpha": 4,
            "depths": [sum(name.startswith(f"slow.{stage}") for name in blocks) for stage in range(1, 5)],
            "stem_width": len(weights["slow.0.0.conv.weight"]),
            "lateral_reach": weights["laterals.0.conv.weight"].shape[2],
            "slow_padding": "zeros",
            "image_size": 224,
        }
    )


def _resnet_layout(config: dict[str, Any]) -> Layout:
    stem = config["embedding_size"]
    usual = {
        "layer_type": "bottleneck",
        "hidden_act": "relu",
        "hidden_sizes": [stem * 4 << number for number in range(4)],
        "downsample_in_first_stage": False,
        "downsample_in_bottleneck": False,
    }
    if stem % THINNER or any(config.get(name, value) != value for name, value in usual.items()):
        raise KeyError("an unusual ResNet")
    return Layout(depths=config["depths"], stem_width=stem)


def _inflated(folder: Path, wanted: Weights) -> Weights:
    """I3D inflation: each kernel is shared out over time. The laterals' inputs start at zero."""
    resnet = load_weights(ResNetModel, folder, Compute(torch.device("cpu"), torch.float32))
    weights = _renamed(resnet.state_dict(), _FROM_RESNET)
    for name, flat in weights.items():
        if flat.ndim == 4:
            weights[name] = torch.zeros_like(wanted[name])
            weights[name][:, : flat.shape[1]] = flat[:, :, None] / wanted[name].shape[2]
    return weights


def _untrained(wanted: Weights) -> Weights:
    """Start the fast pathway alike on every machine, so that an adapter fitted to it stays valid."""
    draws = np.random.RandomState(0)
    weights = {name: value for name, value in wanted.items() if not name.startswith("slow.")}
    for name, value in weights.items():
        if value.ndim == 5:
            weights[name] = torch.from_numpy(
                draws.normal(0, (2 / value[0].numel()) ** 0.5, value.shape)
            ).float()
        elif name.endswith("c.norm.weight"):
            weights[name] = value * 0.2  # Keeps sixteen blocks in a row from blowing up.
    return weights


def _renamed(weights: Weights, rules: tuple[tuple[str, str], ...]) -> Weights:
    for pattern, replacement in rules:
        weights = {re.sub(pattern, replacement, name): value for name, value in weights.items()}
    return weights
