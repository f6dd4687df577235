"""Write H.264 video, with AAC sound, that every player and browser takes."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from itertools import chain
from pathlib import Path

import av
import numpy as np
from av.container import OutputContainer
from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace, ColorTrc, Interpolation

from vqa.errors import InputError, OutputError
from vqa.media.footage import Size
from vqa.runtime.files import replacing

SAMPLE_RATE = 48_000
_TICKS = 90_000
_BT709_MATRIX = 1
# A fixed number of threads makes the same bytes on every run, and keeps memory low.
_THREADS = 4


class Mp4Writer:
    """Takes pictures and sound in time order."""

    def __init__(self, container: OutputContainer, size: Size, fps: float, sound: bool) -> None:
        self._container = container
        rate = Fraction(fps).limit_denominator(1001) or Fraction(1, 1001)
        # Without B-frames an MP4 records each frame's own duration, even at a varying rate.
        options = {"crf": "18", "preset": "veryfast", "bf": "0"}
        self._video = container.add_stream("libx264", rate=rate, options=options)
        encoder = self._video.codec_context
        encoder.width, encoder.height = (side + side % 2 for side in size)  # 4:2:0 needs even sides
        encoder.pix_fmt, encoder.time_base = "yuv420p", Fraction(1, _TICKS)
        encoder.colorspace, encoder.color_range = _BT709_MATRIX, ColorRange.MPEG
        encoder.color_primaries, encoder.color_trc = ColorPrimaries.BT709, ColorTrc.BT709
        encoder.gop_size, encoder.thread_count = max(round(2 * fps), 1), _THREADS
        self._audio = container.add_stream("aac", rate=SAMPLE_RATE, layout="stereo") if sound else None
        self._reformatter = av.video.reformatter.VideoReformatter()
        self._durations: dict[int | None, int] = {}
        self._next_tick = self._samples = 0

    @property
    def sound_time(self) -> float:
        """The seconds of sound written so far."""
        return self._samples / SAMPLE_RATE

    def add_picture(self, pixels: np.ndarray, until: float) -> None:
        """Show uint8 RGB `(height, width, 3)` from the end of the previous picture until a time."""
        height, width, _ = pixels.shape
        if height % 2 or width % 2:
            pixels = np.pad(pixels, ((0, height % 2), (0, width % 2), (0, 0)), mode="edge")
        picture = self._reformatter.reformat(
            av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels), format="rgb24"),
            format="yuv420p",
            dst_colorspace=Colorspace.ITU709,
            dst_color_range=ColorRange.MPEG,
            interpolation=Interpolation.BILINEAR | Interpolation.ACCURATE_RND,
        )
        picture.pts, picture.time_base = self._next_tick, Fraction(1, _TICKS)
        self._durations[picture.pts] = max(round(until * _TICKS) - self._next_tick, 1)
        self._next_tick += self._durations[picture.pts]
        self._encode_picture(picture)

    def add_sound(self, samples: np.ndarray) -> None:
        """Append float32 stereo `(2, samples)`."""
        assert self._audio is not None
        block = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples), format="fltp", layout="stereo")
        block.sample_rate, block.time_base, block.pts = SAMPLE_RATE, Fraction(1, SAMPLE_RATE), self._samples
        self._samples += block.samples
        self._container.mux(self._audio.encode(block))

    def finish(self) -> None:
        self._encode_picture(None)
        if self._audio is not None:
            self._container.mux(self._audio.encode(None))

    def _encode_picture(self, picture: av.VideoFrame | None) -> None:
        for packet in self._video.encode(picture):
            packet.duration = self._durations.pop(packet.pts)
            self._container.mux(packet)


@contextmanager
def writing_mp4(path: Path, size: Size, fps: float, sound: bool = False) -> Iterator[Mp4Writer]:
    """Yield a writer whose file appears at `path` only if the block succeeds."""
    options = {"movflags": "+faststart"}
    with replacing(path) as scratch:
        try:
            with av.open(str(scratch.absolute()), "w", format="mp4", container_options=options) as container:
                writer = Mp4Writer(container, size, fps, sound)
                yield writer
                writer.finish()
        except av.FFmpegError as error:
            raise OutputError(f"cannot write {path}: {error.strerror}") from error


def write_video(path: Path | str, frames: Iterable[np.ndarray], fps: float) -> None:
    """Write uint8 RGB `(height, width, 3)` frames as an MP4. An odd side grows by one pixel."""
    frames = iter(frames)
    first = next(frames, None)
    if first is None or not 0 < fps < np.inf:
        raise InputError(f"cannot write {path}: a video needs at least one frame, and an fps above 0")
    with writing_mp4(Path(path), (first.shape[1], first.shape[0]), fps) as writer:
        for count, pixels in enumerate(chain([first], frames), start=1):
            if pixels.dtype != np.uint8 or pixels.shape != (*first.shape[:2], 3):
                raise InputError(f"cannot write {path}: frames must be uint8 RGB, and all of one size")
            writer.add_picture(pixels, until=count / fps)
