"""What a killed run needs to go on. Features are not in it: the cache holds them."""

import json
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import safetensors
import safetensors.torch
import torch

from vqa.runtime.files import write_atomically

FILE = "checkpoint.safetensors"
EVERY = 20.0  # Seconds: writing one takes a fraction of a second.


@dataclass
class Checkpoint:
    """`run` names the recipe and its data: another run's checkpoint is ignored."""

    path: Path
    run: str
    tensors: dict[str, torch.Tensor] = field(default_factory=dict)
    notes: dict[str, Any] = field(default_factory=dict)
    _written: float = float("-inf")

    @classmethod
    def open(cls, folder: Path, run: str) -> Checkpoint:
        path = folder / FILE
        try:
            with safetensors.safe_open(path, "pt") as saved:
                about = saved.metadata()
            if about["run"] == run:
                return cls(path, run, safetensors.torch.load(path.read_bytes()), json.loads(about["notes"]))
        except OSError, safetensors.SafetensorError:
            pass
        return cls(path, run)

    @property
    def due(self) -> bool:
        return time.monotonic() - self._written > EVERY

    def write(self, tensors: dict[str, torch.Tensor]) -> None:
        plain = {name: value.detach().cpu().contiguous() for name, value in tensors.items()}
        write_atomically(
            self.path, safetensors.torch.save(plain, {"run": self.run, "notes": json.dumps(self.notes)})
        )
        self._written = time.monotonic()
