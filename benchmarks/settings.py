"""What one run was asked to do, and where its files go."""

import hashlib
from pathlib import Path

from pydantic import BaseModel


class Llama(BaseModel, frozen=True):
    program: Path
    model: Path
    tower: Path


class Settings(BaseModel, frozen=True):
    scratch: Path
    footage: Path | None
    adapter: str | None
    avx2: bool
    quick: bool
    llama: Llama | None

    @property
    def videos(self) -> Path:
        source = "drawn" if self.footage is None else f"spliced-{_digest(self.footage)}"
        return self.scratch / (source + "-quick" * self.quick)

    @property
    def results(self) -> Path:
        """Runs on other videos, adapters or instruction sets never share results."""
        adapter = f"-{_digest(self.adapter)}" if self.adapter else ""
        return self.videos / f"results{adapter}{'-avx2' * self.avx2}"

    @property
    def model_options(self) -> list[str]:
        return ["--adapter", self.adapter] if self.adapter else []


def _digest(name: Path | str) -> str:
    return hashlib.sha256(str(name).encode()).hexdigest()[:6]
