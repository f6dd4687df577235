"""What a motion encoder must offer."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Encoded:
    """One window, as an encoder saw it."""

    vector: Floats  # (width,)
    classes: Floats  # (classes,): the chance of each of the checkpoint's own classes, if it has any


class MotionEncoder(Protocol):
    """Built as `Encoder(folder, compute, frames, size)`, for windows of that many square frames.

    Its file is named for the checkpoint's `model_type`. docs/encoders.md lists what else the file may set.
    """

    def encode(self, windows: list[Pixels]) -> list[Encoded]:
        """Encode windows of (frames, size, size, 3) RGB."""
        ...
