"""Footage as the tasks see it: cut to a region, and at the speed at which it really happened."""

import math
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import astuple, replace
from numbers import Real

import cv2

from vqa.errors import InputError
from vqa.media.footage import Footage, Frame, Size
from vqa.results import Box, Span, VideoInfo

Region = Box | Sequence[float] | str

SMALLEST_REGION = 16  # Pixels a side.
GREATEST_SLOWDOWN = 1000  # Either way: beyond it the rate was surely mistyped.


class View(Footage):
    """Its clock runs in real time, `slowdown` times slower than the player's."""

    def __init__(
        self, source: Footage, region: Region | None = None, capture_fps: float | None = None
    ) -> None:
        whole = source.info
        self.source = source
        self.name, self.path = source.name, source.path
        self._whole = Box(0, 0, whole.width, whole.height)
        self.box = self._whole if region is None else _box(region, source)
        self.slowdown = 1.0 if capture_fps is None else _slowdown(capture_fps, source)
        self.times = source.times / self.slowdown
        self.info = VideoInfo(
            whole.duration / self.slowdown, self.box.width, self.box.height, whole.fps * self.slowdown
        )

    @property
    def damaged(self) -> bool:
        return self.source.damaged

    @property
    def damage(self) -> list[Span]:
        return list(map(self.real, self.source.damage))

    def fingerprint(self) -> str:
        changed = self.box != self._whole or self.slowdown != 1
        return self.source.fingerprint() + (f" {astuple(self.box)} {self.slowdown!r}" if changed else "")

    def real(self, span: Span) -> Span:
        """Return a span of the player's clock on this one."""
        return Span(span.start / self.slowdown, span.end / self.slowdown)

    def played[Timed: Span](self, span: Timed) -> Timed:
        """Return a span of this clock on the player's."""
        return replace(span, start=span.start * self.slowdown, end=span.end * self.slowdown)

    def _read(self, slots: list[int], size: Size) -> Generator[Frame]:
        cropped = self.box != self._whole
        x, y, width, height = astuple(self.box)
        shrinks = size[0] <= width and size[1] <= height
        read_size = (self._whole.width, self._whole.height) if cropped else size
        with closing(self.source._read(slots, read_size)) as frames:
            for frame in frames:
                pixels = frame.pixels
                if cropped:
                    scaling = cv2.INTER_AREA if shrinks else cv2.INTER_CUBIC
                    pixels = cv2.resize(pixels[y : y + height, x : x + width], size, interpolation=scaling)
                yield Frame(frame.time / self.slowdown, pixels)


def _box(region: Region, source: Footage) -> Box:
    """Read x, y, width and height: in pixels, or as shares of the picture if none is above 1."""
    across, down = source.info.width, source.info.height
    try:
        parts = astuple(region) if isinstance(region, Box) else region
        x, y, width, height = map(float, parts.split(",") if isinstance(parts, str) else parts)
        if max(x, y, width, height) <= 1:
            x, y, width, height = x * across, y * down, width * across, height * down
        box = Box(round(x), round(y), round(x + width) - round(x), round(y + height) - round(y))
    except TypeError, ValueError, OverflowError:
        raise InputError(
            f"{region!r} is not a region: write x,y,width,height, such as 40,0,320,240"
        ) from None
    if min(box.x, box.y) < 0 or box.x + box.width > across or box.y + box.height > down:
        raise InputError(f"{source.name}: the region {region} reaches outside its {across}x{down} picture")
    if min(box.width, box.height) < SMALLEST_REGION:
        raise InputError(
            f"{source.name}: the region {region} must be {SMALLEST_REGION} pixels a side or more"
        )
    return box


def _slowdown(capture_fps: float, source: Footage) -> float:
    slowdown = capture_fps / source.info.fps if isinstance(capture_fps, Real) else math.nan
    if not 1 / GREATEST_SLOWDOWN <= slowdown <= GREATEST_SLOWDOWN:
        raise InputError(
            f"{source.name} plays at {source.info.fps:g} fps, and was not shot at {capture_fps!r}"
        )
    return float(slowdown)
