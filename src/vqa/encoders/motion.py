"""Pick the motion encoder that reads a checkpoint."""

from importlib import import_module
from pathlib import Path

from vqa.encoders.protocol import MotionEncoder
from vqa.errors import ModelError
from vqa.runtime.devices import Compute
from vqa.runtime.hub import read_json

KINDS = ("videomae", "vjepa2")  # Each is a checkpoint's model_type, and a file in this folder.


def load_motion_encoder(folder: Path, compute: Compute, frames: int, size: int) -> MotionEncoder:
    kind = read_json(folder, "config.json").get("model_type")
    if kind not in KINDS:
        raise ModelError(f"{folder} holds a {kind} model; a motion encoder is one of {', '.join(KINDS)}")
    return import_module(f"vqa.encoders.{kind}").Encoder(folder, compute, frames, size)
