"""Load a model's weights whole or not at all, and tell whether two copies hold the same ones."""

import hashlib
import math
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from vqa.errors import ModelError, first_line
from vqa.runtime.heap import keep_freed_memory
from vqa.runtime.hub import WEIGHT_FILES

if TYPE_CHECKING:
    from vqa.runtime.devices import Compute

_SMALL = 2**16  # Numbers in a weight that goes into a digest: every bias and norm.
_UNUSED = "predictor"  # The part of a V-JEPA 2 that only its pretraining needs.


def load_weights(model_class: Any, folder: Path, compute: Compute, **options: Any) -> Any:
    """Load a frozen transformers model, refusing one that would be partly random."""
    from vqa.runtime.devices import device_memory
    from vqa.runtime.int8 import to_int8

    try:
        with _quietly():
            model, report = model_class.from_pretrained(
                folder, dtype=compute.dtype, weights_only=True, output_loading_info=True, **options
            )
    except Exception as error:  # Each kind of broken checkpoint raises something else.
        raise ModelError(f"cannot load the model in {folder}: {first_line(error)}") from error
    if missing := sorted(report["missing_keys"]):
        raise ModelError(f"the checkpoint in {folder} lacks {len(missing)} weights, such as {missing[0]}")
    if hasattr(model.base_model, _UNUSED):
        setattr(model.base_model, _UNUSED, None)
    if compute.int8:
        to_int8(model)
    if compute.device.type == "cpu":
        keep_freed_memory()
    with device_memory():
        return model.to(compute.device).eval().requires_grad_(False)


@contextmanager
def _quietly() -> Iterator[None]:
    """Silence transformers only for a moment: its switch also hides the progress of later downloads."""
    from transformers.utils import logging

    level, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(level)
        if had_bars:
            logging.enable_progress_bar()


def digest_of(folder: Path) -> str:
    """Return a stamp of a model's small weights. Copies share it, even with renamed keys or in bf16."""
    import torch

    files = (sorted(folder.glob(pattern)) for pattern in WEIGHT_FILES.values())
    stamps = set()
    for path in [folder] if folder.is_file() else next(filter(None, files), []):
        try:
            for name, weight in _stored_weights(path).items():
                if weight.is_floating_point() and weight.numel() <= _SMALL and _UNUSED not in name.split("."):
                    content = weight.detach().to(torch.bfloat16).float().numpy().tobytes()
                    stamps.add(hashlib.sha256(content).digest())
        except Exception as error:  # Each kind of broken checkpoint raises something else.
            raise ModelError(f"cannot read the weights in {path}: {first_line(error)}") from error
    return hashlib.sha256(b"".join(sorted(stamps))).hexdigest()[:16]


def _stored_weights(path: Path) -> dict[str, Any]:
    """Return at least the small weights, without reading the large ones."""
    import safetensors
    import torch

    if path.suffix != ".safetensors":
        stored = torch.load(path, map_location="cpu", weights_only=True, mmap=zipfile.is_zipfile(path))
        return dict(stored.get("model_state", stored))
    with safetensors.safe_open(path, "pt") as file:
        names = file.keys()
        small = (name for name in names if math.prod(file.get_slice(name).get_shape()) <= _SMALL)
        return {name: file.get_tensor(name) for name in small}
