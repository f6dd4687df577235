"""An adapter in memory and on disk: one config, and one file of bf16 weights."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from peft import LoraConfig, get_peft_model, get_peft_model_state_dict, set_peft_model_state_dict
from torch import nn

from vqa.adapters.config import CONFIG_FILE, AdapterConfig
from vqa.adapters.matcher import Matcher, concepts
from vqa.adapters.projector import MEASURES, Projector
from vqa.errors import ModelError
from vqa.runtime.files import write_atomically


class Adapter(nn.Module):
    """Puts a fresh LoRA on `decoder`. The small parts stay on the CPU, in fp32."""

    def __init__(self, config: AdapterConfig, decoder: Any) -> None:
        super().__init__()
        self.config = config
        rank, width = config.lora_rank, config.base_model.width
        lora = LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=["q_proj", "v_proj", "down_proj"])
        self.decoder = get_peft_model(decoder, lora, autocast_adapter_dtype=not config.weights)
        if config.encoder:
            self.projector = Projector(config, config.encoder.width)
            self.matcher = Matcher(width, len(concepts(config)))
        self.eval()

    def load(self, folder: Path) -> None:
        weights = read_weights(folder, self.config)
        for name, wanted in self.weights().items():
            if name not in weights or weights[name].shape != wanted.shape:
                raise ModelError(
                    f"{folder / self.config.weights} does not fit its config or base model: "
                    f"it lacks a matching {name}"
                )
        self.set_weights(weights)

    def set_weights(self, weights: dict[str, torch.Tensor]) -> None:
        self.load_state_dict(weights, strict=False)
        set_peft_model_state_dict(
            self.decoder, {name: value for name, value in weights.items() if "lora_" in name}
        )

    def save(self, folder: Path) -> None:
        """Replace any adapter in `folder`. The config goes last, so a crash leaves the old one whole."""
        content = safetensors.torch.save(
            {
                name: value.detach().to("cpu", torch.bfloat16).contiguous()
                for name, value in self.weights().items()
            }
        )
        config = self.config.model_copy(update={"weights": _file_name(content)})
        write_atomically(folder / config.weights, content)
        write_atomically(folder / CONFIG_FILE, config.model_dump_json(indent=1) + "\n")
        for old in set(folder.glob(f"weights-{'[0-9a-f]' * 16}.safetensors")) - {folder / config.weights}:
            with suppress(OSError):
                old.unlink()

    def weights(self) -> dict[str, torch.Tensor]:
        own = {name: value for name, value in self.state_dict().items() if not name.startswith("decoder.")}
        return own | get_peft_model_state_dict(self.decoder, save_embedding_layers=False)


def read_weights(folder: Path, config: AdapterConfig) -> dict[str, torch.Tensor]:
    """Return an adapter's weights in the newest format."""
    path = folder / config.weights
    try:
        content = path.read_bytes()
    except OSError as error:
        raise ModelError(f"cannot read the adapter's weights {path}: {error.strerror}") from error
    if _file_name(content) != path.name:
        raise ModelError(f"{path} is damaged: its content does not match the digest in its name")
    weights = safetensors.torch.load(content)
    if config.format_version == 1 and (name := "projector.recognize.weight") in weights:
        weights[name] = nn.functional.pad(weights[name], (0, MEASURES))
        weights["projector.memory"] = weights[name][:0]
    return weights


def _file_name(content: bytes) -> str:
    return f"weights-{hashlib.sha256(content).hexdigest()[:16]}.safetensors"
