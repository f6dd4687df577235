"""Find the motion encoder that reads a checkpoint. Every file here that has an `Encoder` is one."""

import pkgutil
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType

from vqa.encoders.protocol import MotionEncoder
from vqa.encoders.sampling import Sampling
from vqa.errors import ModelError
from vqa.runtime.devices import Compute
from vqa.runtime.hub import MOTION_ENCODER, locate, read_json

# Tells the default encoder wherever it was copied to. It was measured at a fifteenth of its native cost.
_DEFAULT = {"architectures": ["VJEPA2ForVideoClassification"], "hidden_size": 1024, "frames_per_clip": 16}


def full_name(name: str | Path) -> str | Path:
    """Return the hub name that a short name such as `videomae` stands for. A path that exists wins."""
    if Path(name).exists() or len(Path(name).parts) != 1:
        return name
    return _short_names().get(str(name), name)


def locate_encoder(name: str | Path) -> Path:
    """Return the folder or file of a checkpoint, by short name, hub name or path."""
    try:
        return locate(full_name(name))
    except ModelError as error:
        if not str(full_name(name)).isalnum():
            raise
        raise ModelError(f"{error}. The encoders' short names are {', '.join(_short_names())}") from error


def load_motion_encoder(folder: Path, compute: Compute, frames: int, size: int) -> MotionEncoder:
    return _module(folder).Encoder(folder, compute, frames, size)


def kind_of(folder: Path) -> str | None:
    """Return the name of the encoder that reads a checkpoint, if any does."""
    for kind, module in _modules().items():
        if hasattr(module, "reads") and module.reads(folder):
            return kind
    model_type = read_json(folder, "config.json").get("model_type")
    return model_type if model_type in _modules() else None


def vector_width(folder: Path) -> int:
    """Return the length of `Encoded.vector`, without loading the encoder."""
    module = _module(folder)
    return (
        module.width(folder) if hasattr(module, "width") else read_json(folder, "config.json")["hidden_size"]
    )


def default_sampling(folder: Path) -> Sampling:
    """Return the frames and size that a checkpoint was trained with."""
    module = _module(folder)
    if hasattr(module, "sampling"):
        return module.sampling(folder)
    from transformers import AutoConfig

    config = AutoConfig.from_pretrained(folder).to_dict()
    if _DEFAULT.items() <= config.items():
        return Sampling()
    size = config.get("crop_size") or config["image_size"]
    return Sampling(
        motion_frames=config.get("frames_per_clip") or config["num_frames"],
        motion_size=size if isinstance(size, int) else min(size),
    )


def class_names(folder: Path) -> list[str]:
    """Return the names of the classes whose chances the encoder gives, in order."""
    classifies = getattr(_module(folder), "CLASSIFIES", False)
    names = read_json(folder, "config.json").get("id2label", {}) if classifies else {}
    return [names[number] for number in sorted(names, key=int)]


def _module(folder: Path) -> ModuleType:
    kind = kind_of(folder)
    if kind is None:
        found = read_json(folder, "config.json").get("model_type")
        raise ModelError(
            f"{folder} holds a {found} model; a motion encoder is one of {', '.join(_modules())}"
        )
    return _modules()[kind]


def _short_names() -> dict[str, str]:
    named = {kind: module.PUBLISHED for kind, module in _modules().items() if hasattr(module, "PUBLISHED")}
    return named | {"vjepa2": MOTION_ENCODER}


@cache
def _modules() -> dict[str, ModuleType]:
    files = pkgutil.iter_modules(import_module("vqa.encoders").__path__)
    modules = {file.name: import_module(f"vqa.encoders.{file.name}") for file in files}
    return {name: module for name, module in modules.items() if hasattr(module, "Encoder")}
