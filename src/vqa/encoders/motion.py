"""Pick the motion encoder that reads a checkpoint."""

from importlib import import_module
from pathlib import Path
from types import ModuleType

from vqa.encoders.protocol import MotionEncoder
from vqa.errors import ModelError
from vqa.runtime.devices import Compute
from vqa.runtime.hub import read_json

KINDS = ("videomae", "vjepa2")  # Each is a checkpoint's model_type, and a file in this folder.


def load_motion_encoder(folder: Path, compute: Compute, frames: int, size: int) -> MotionEncoder:
    return _module(folder).Encoder(folder, compute, frames, size)


def class_names(folder: Path) -> list[str]:
    """Return the names of the classes whose chances the encoder gives, in order."""
    names = read_json(folder, "config.json").get("id2label", {}) if _module(folder).CLASSIFIES else {}
    return [names[number] for number in sorted(names, key=int)]


def _module(folder: Path) -> ModuleType:
    kind = read_json(folder, "config.json").get("model_type")
    if kind not in KINDS:
        raise ModelError(f"{folder} holds a {kind} model; a motion encoder is one of {', '.join(KINDS)}")
    return import_module(f"vqa.encoders.{kind}")
