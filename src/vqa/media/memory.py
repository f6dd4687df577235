"""Footage from frames that the caller has decoded: an array, or a decord reader."""

import hashlib
import threading
import zlib
from collections.abc import Callable, Generator
from typing import Any

import av
import numpy as np

from vqa.errors import InputError, VideoError
from vqa.media.container import check_size
from vqa.media.footage import Footage, Frame, Size, measure, usual_step
from vqa.media.picture import Converter, Orientation


class MemoryFootage(Footage):
    """The frames stay with their owner, and are fetched one at a time."""

    def __init__(self, name: str, fetch: Callable[[int], Any], count: int, times: Any) -> None:
        self.name, self.path, self._fetch = name, None, fetch
        self.times = _checked_times(times, count)
        self._lock = threading.RLock()
        self._digest: str | None = None
        self._checksums: list[int] = []
        self._shape = np.shape(fetch(0))
        height, width, _ = self._pixels(0).shape
        check_size(name, width, height)
        self.info = measure(self.times, float(self.times[-1]) + usual_step(self.times), (width, height))

    def fingerprint(self) -> str:
        with self._lock:
            if self._digest is None:
                digest = hashlib.sha256(repr(self._shape).encode() + self.times.tobytes())
                checksums = []
                for slot in range(len(self.times)):
                    pixels = self._pixels(slot).data
                    digest.update(pixels)
                    checksums.append(zlib.crc32(pixels))
                self._digest, self._checksums = digest.hexdigest(), checksums
            return self._digest

    def _read(self, slots: list[int], size: Size) -> Generator[Frame]:
        converter = Converter(size, Orientation())
        for slot in slots:
            pixels = self._pixels(slot)
            if self._checksums and zlib.crc32(pixels.data) != self._checksums[slot]:
                raise VideoError(f"{self.name} changed after it was opened: open it again")
            picture = av.VideoFrame.from_ndarray(pixels, format="rgb24")
            yield Frame(float(self.times[slot]), converter.pixels(picture))

    def _pixels(self, slot: int) -> np.ndarray:
        with self._lock:
            pixels = np.ascontiguousarray(self._fetch(slot))
        if pixels.ndim != 3 or pixels.shape[2] != 3 or not pixels.size:
            raise InputError(f"frames must be RGB, each shaped (height, width, 3), not {pixels.shape}")
        if pixels.shape != self._shape:
            raise InputError(f"frame {slot} is shaped {pixels.shape}, but the first is {self._shape}")
        if pixels.dtype != np.uint8:
            raise InputError(f"frames must be uint8, from 0 to 255, not {pixels.dtype}")
        return pixels


def array_footage(frames: Any, times: Any) -> Footage:
    """Wrap an array, a CPU tensor or a list of frames."""
    if not isinstance(frames, list | tuple) and not getattr(frames, "shape", None):
        raise InputError(f"a video is a path, a decord reader or an array, not {type(frames).__name__}")
    if times is None:
        raise InputError("an array of frames needs `times`: the second at which each comes on screen")

    def fetch(slot: int) -> np.ndarray:
        try:
            return np.asarray(frames[slot])
        except (TypeError, ValueError) as error:  # a tensor on a GPU, or ragged lists
            raise InputError(f"frame {slot} cannot be read as an array: {error}") from error

    return MemoryFootage("the array of frames", fetch, len(frames), times)


def is_decord_reader(source: Any) -> bool:
    return any(
        kind.__name__ == "VideoReader" and kind.__module__.split(".")[0] == "decord"
        for kind in type(source).__mro__
    )


def decord_footage(reader: Any, times: Any) -> Footage:
    """Wrap a decord `VideoReader`, with its own timestamps unless `times` replaces them."""

    def fetch(slot: int) -> np.ndarray:
        try:
            frame = reader[slot]
        except Exception as error:  # decord's errors share no narrower base
            raise VideoError(f"decord cannot read frame {slot}: open the file by its path instead") from error
        return frame.asnumpy() if hasattr(frame, "asnumpy") else np.asarray(frame)

    if times is None:
        times = np.round(reader.get_frame_timestamp(range(len(reader)))[:, 0].astype(float), 6)
    return MemoryFootage("the decord reader", fetch, len(reader), times)


def _checked_times(given: Any, count: int) -> np.ndarray:
    if count == 0:
        raise InputError("there are no frames")
    try:
        times = np.array(given, float)
    except (TypeError, ValueError) as error:
        raise InputError("`times` must be a list of numbers, in seconds") from error
    if times.shape != (count,):
        raise InputError(f"`times` must be a flat list of {count}, one for each frame, not {times.shape}")
    if not np.isfinite(times).all() or times[0] < 0:
        raise InputError("the frames' times must be finite and not negative")
    if len(stalls := np.flatnonzero(np.diff(times) <= 0)):
        slot = stalls[0] + 1
        raise InputError(
            f"times must be ascending: frame {slot} is at {times[slot]}, after {times[slot - 1]}"
        )
    return times
