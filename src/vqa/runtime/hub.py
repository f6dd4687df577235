"""Find a model's files, downloading them once."""

import hashlib
import json
import re
from pathlib import Path
from typing import Any

from vqa.errors import ModelError, first_line

BASE_MODEL = "HuggingFaceTB/SmolVLM2-500M-Video-Instruct"
MOTION_ENCODER = "facebook/vjepa2-vitl-fpc16-256-ssv2"

_SMALL_FILES = ["*.json", "*.txt", "*.model", "*.jinja"]
_UNWANTED = ["onnx/*", "openvino/*", "original/*"]
# Older checkpoints come only as pickles, which transformers reads with `weights_only`.
WEIGHT_FILES = {"model.safetensors": "*.safetensors", "pytorch_model.bin": "pytorch_model*.bin"}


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
        for wanted in (_SMALL_FILES, *([pattern] for pattern in WEIGHT_FILES.values())):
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


def read_json(folder: Path, name: str) -> dict[str, Any]:
    """Return one of a model's settings files."""
    try:
        return dict(json.loads((folder / name).read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise ModelError(f"{folder} is not a model folder: cannot read its {name}") from error


def _is_complete(snapshot: Path) -> bool:
    """Tell a finished download from a killed one, in which the weights are what is missing."""
    for name in WEIGHT_FILES:
        if (snapshot / name).exists():
            return True
        if (snapshot / f"{name}.index.json").exists():
            shards = read_json(snapshot, f"{name}.index.json")["weight_map"].values()
            if all((snapshot / shard).exists() for shard in set(shards)):
                return True
    return False
