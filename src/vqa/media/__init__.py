"""Frames with true times, from a file, a decord reader or an array."""

import os
from pathlib import Path
from typing import Any

from vqa.errors import InputError
from vqa.media.file import FileFootage
from vqa.media.footage import Footage, Frame
from vqa.media.memory import array_footage, decord_footage, is_decord_reader

__all__ = ["Footage", "Frame", "open_footage"]


def open_footage(source: Any, times: Any = None) -> Footage:
    """Open a path, a decord `VideoReader`, or uint8 RGB frames `(n, height, width, 3)` with `times`."""
    if isinstance(source, Footage):
        return source
    if isinstance(source, str | os.PathLike):
        if times is not None:
            raise InputError(f"{source} has its own times: `times` goes with an array of frames")
        return FileFootage(Path(source))
    if is_decord_reader(source):
        return decord_footage(source, times)
    return array_footage(source, times)
