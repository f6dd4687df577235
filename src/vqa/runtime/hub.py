"""Find a model's files, downloading them once, and load them whole or not at all."""

import hashlib
import json
import math
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from vqa.errors import ModelError

if TYPE_CHECKING:
    from vqa.runtime.devices import Compute

BASE_MODEL = "HuggingFaceTB/SmolVLM2-500M-Video-Instruct"
MOTION_ENCODER = "facebook/vjepa2-vitl-fpc16-256-ssv2"

_SMALL_FILES = ["*.json", "*.txt", "*.model", "*.jinja"]
_SMALL = 2**16  # Numbers in a weight that goes into a digest: every bias and norm.
_UNUSED = "predictor"  # The part of a V-JEPA 2 that only its pretraining needs.
_UNWANTED = ["onnx/*", "openvino/*", "original/*"]
# Older checkpoints come only as pickles, which transformers reads with `weights_only`.
_WEIGHTS = {"model.safetensors": "*.safetensors", "pytorch_model.bin": "pytorch_model*.bin"}


def locate(name: str | Path, revision: str | None = None) -> Path:
    """Return a model's folder or file, by hub name or path. The network is used only if it is not here."""
    if Path(name).is_dir() or Path(name).is_file():
        return Path(name).resolve()

    if Path(name).suffix in (".pyth", ".pth", ".pt"):
        raise ModelError(f"there is no checkpoint file {name}")
    if Path(name).is_absolute() or str(name).startswith(".") or len(Path(name).parts) > 2:
        raise ModelError(f"there is no model folder {name}")

    from huggingface_hub import snapshot_download, try_to_load_from_cache

    try:
        config = try_to_load_from_cache(str(name), "config.json", revision=revision)
        if isinstance(config, str) and _is_complete(Path(config).parent):
            return Path(config).parent
        # The weights come last, so that having them means having everything.
        for wanted in (_SMALL_FILES, *([pattern] for pattern in _WEIGHTS.values())):
            folder = Path(
                snapshot_download(
                    str(name), revision=revision, allow_patterns=wanted, ignore_patterns=_UNWANTED
                )
            )
            if _is_complete(folder):
                return folder
        raise FileNotFoundError("its weights did not arrive")
    except Exception as error:  # The hub client raises its HTTP library's errors as well as its own.
        raise ModelError(
            f"cannot download the model {name} ({first_line(error)}); check the connection, or copy its "
            "files into a local folder and pass that as --model or --encoder"
        ) from error


def revision_of(folder: Path) -> str:
    """Return a hub snapshot's commit, or a stamp that changes whenever a local folder's files do."""
    if folder.parent.name == "snapshots" and re.fullmatch("[0-9a-f]{40}", folder.name):
        return folder.name
    suffixes = {".json", ".safetensors", ".bin"}
    files = (
        [folder] if folder.is_file() else sorted(path for path in folder.iterdir() if path.suffix in suffixes)
    )
    stamps = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    return "local-" + hashlib.sha256(repr(stamps).encode()).hexdigest()[:16]


def digest_of(folder: Path) -> str:
    """Return a stamp of a model's small weights. Copies share it, even with renamed keys or in bf16."""
    import torch

    files = (sorted(folder.glob(pattern)) for pattern in _WEIGHTS.values())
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


def read_json(folder: Path, name: str) -> dict[str, Any]:
    """Return one of a model's settings files."""
    try:
        return dict(json.loads((folder / name).read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise ModelError(f"{folder} is not a model folder: cannot read its {name}") from error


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


def _is_complete(snapshot: Path) -> bool:
    """Tell a finished download from a killed one, in which the weights are what is missing."""
    for name in _WEIGHTS:
        if (snapshot / name).exists():
            return True
        if (snapshot / f"{name}.index.json").exists():
            shards = read_json(snapshot, f"{name}.index.json")["weight_map"].values()
            if all((snapshot / shard).exists() for shard in set(shards)):
                return True
    return False


def first_line(error: Exception) -> str:
    return (str(error).strip() or type(error).__name__).splitlines()[0][:160]
