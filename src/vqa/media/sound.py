"""A file's sound, on the same clock as its frames."""

from collections.abc import Generator, Iterator
from contextlib import closing

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition

from vqa.media.container import open_video, readable_packets
from vqa.media.file import FileFootage
from vqa.media.index import Index
from vqa.media.packets import seek_near
from vqa.media.write import SAMPLE_RATE
from vqa.results import Span

# Sound is stored up to a few seconds away from the pictures that it goes with.
_RUN_UP = 3.0
# Timestamps are rounded. Within this many seconds, a block simply follows the one before.
_JITTER = 0.02


def has_sound(footage: FileFootage) -> bool:
    with open_video(footage.path) as (container, _):
        return _main_sound(container) is not None


def sound_of(footage: FileFootage, span: Span) -> Generator[np.ndarray]:
    """Yield float32 stereo `(2, samples)` blocks that fill `span` exactly, silent where there is none."""
    total, written = round(span.duration * SAMPLE_RATE), 0
    with closing(_timed_blocks(footage, span.start)) as blocks:
        for time, samples in blocks:
            place = round((time - span.start) * SAMPLE_RATE)
            if written and abs(place - written) <= _JITTER * SAMPLE_RATE:
                place = written
            if place >= total:
                break
            yield from _silence(place - written)
            written = max(written, place)
            samples = samples[:, written - place : total - place]
            if samples.size:
                written += samples.shape[1]
                yield samples
    yield from _silence(total - written)


def _silence(samples: int) -> Iterator[np.ndarray]:
    for start in range(0, samples, SAMPLE_RATE):
        yield np.zeros((2, min(SAMPLE_RATE, samples - start)), np.float32)


def _main_sound(container: InputContainer) -> av.AudioStream | None:
    streams = [stream for stream in container.streams.audio if stream.codec_context is not None]
    return max(streams, key=lambda stream: bool(stream.disposition & Disposition.default), default=None)


def _timed_blocks(footage: FileFootage, start: float) -> Generator[tuple[float, np.ndarray]]:
    """Yield each block of sound with its playback time, from somewhat before `start`."""
    index = footage.index
    with open_video(footage.path) as (container, video):
        stream = _main_sound(container)
        if stream is None:
            return
        earlier = index.keys[index.times[index.slots[index.keys]] <= start - _RUN_UP]
        time: float | None = 0.0
        if len(earlier) > 1:
            seek_near(container, video, index, int(earlier[-1]))
            time = None  # unknown until a timestamp comes
        setup = None
        for block, shift in _decoded(container, stream, index):
            if block.time is not None:
                time = block.time + shift
            if time is None:
                continue
            if setup != (setup := (block.format.name, block.layout.name, block.sample_rate)):
                resampler = av.AudioResampler("fltp", "stereo", SAMPLE_RATE)
            block.pts = None
            for converted in resampler.resample(block):
                yield time, converted.to_ndarray()
                time += converted.samples / SAMPLE_RATE


def _decoded(
    container: InputContainer, stream: av.AudioStream, index: Index
) -> Iterator[tuple[av.AudioFrame, float]]:
    """Yield blocks, each with the shift from the file's clock that holds in its part of the file."""
    positions = np.maximum.accumulate(index.packets["position"])
    number = 0
    for packet in readable_packets(container, stream):
        if packet.pos is not None:
            number = max(int(np.searchsorted(positions, packet.pos, "right")) - 1, 0)
        try:
            blocks = stream.decode(packet)
        except av.FFmpegError:
            continue  # a damaged packet leaves silence
        yield from ((block, float(index.shifts[number])) for block in blocks)
