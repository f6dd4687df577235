"""Pick the device, and the number format that is fastest on it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import torch

from vqa.errors import InputError, ModelError


@dataclass(frozen=True)
class Compute:
    """Where tensors live, and in which number format."""

    device: torch.device
    dtype: torch.dtype
    int8: bool = False  # Whether large linear layers multiply integers; the rest stays in `dtype`.

    def __str__(self) -> str:
        return f"{self.device.type} {'int8' if self.int8 else str(self.dtype).removeprefix('torch.')}"

    def in_floats(self) -> Compute:
        return replace(self, int8=False)


class OutOfMemory(ModelError):
    """The GPU cannot hold the work."""


@contextmanager
def device_memory() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:  # MPS has no error class of its own for this.
        if isinstance(error, torch.OutOfMemoryError) or "out of memory" in str(error):
            raise OutOfMemory("the GPU is out of memory; free some, or use --device cpu") from error
        raise


def pick(device: str | None = None) -> Compute:
    """Return the named device, or else the best of CUDA, MPS and the CPU."""
    usable = [
        *(["cuda"] if torch.cuda.is_available() else []),
        *(["mps"] if torch.backends.mps.is_available() else []),
        "cpu",
    ]
    numbered = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    if device is not None and str(device) not in usable + numbered:
        raise InputError(f"no device {device!r} on this machine; choose from {', '.join(usable + numbered)}")
    chosen = torch.device(device or usable[0])
    formats = _formats(chosen)
    name = os.environ.get("VQA_NUMBERS") or formats[0]
    if name not in formats:
        raise InputError(f"VQA_NUMBERS is {name!r}; on this {chosen.type} choose from {', '.join(formats)}")
    return Compute(chosen, torch.bfloat16 if name == "bfloat16" else torch.float32, name == "int8")


def _formats(device: torch.device) -> list[str]:
    """Return the number formats that `device` runs natively, the default first."""
    x86 = torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
    integers = device.type == "cpu" and x86 and torch.backends.mkldnn.is_available()
    return [*["bfloat16"] * _has_bf16(device), *["int8"] * integers, "float32"]


def _has_bf16(device: torch.device) -> bool:
    # Emulated bf16 is several times slower than fp32, and fp16 overflows in the language model.
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    if device.type == "mps":
        return torch.backends.mps.is_macos_or_newer(14, 0)
    return torch.backends.cpu.get_cpu_capability() == "AVX512" and torch.cpu._is_avx512_bf16_supported()
