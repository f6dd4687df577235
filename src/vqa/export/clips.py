"""Save stretches of a video as MP4 clips: upright H.264, with the sound."""

import math
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from itertools import chain, pairwise
from pathlib import Path

import numpy as np

from vqa.errors import InputError
from vqa.export.targets import check_not_source, safe_stem
from vqa.media import Footage, Frame
from vqa.media.file import FileFootage
from vqa.media.footage import Size
from vqa.media.sound import has_sound, sound_of
from vqa.media.write import writing_mp4
from vqa.results import Span, joined
from vqa.runtime.clock import format_span, split_time
from vqa.runtime.progress import tracked


def save_clip(footage: Footage, span: Span, path: Path | str, size: Size | None = None) -> Path:
    """Write the part of `span` that lies in the video. The clip's time 0 is where that part starts."""
    return _write(footage, [_within(footage, span)], Path(path), size)


def save_reel(footage: Footage, moments: Iterable[Span], path: Path | str, pad: float = 0.0) -> Path:
    """Write the moments as one video, in time order. Where they overlap, nothing is shown twice."""
    spans = joined(_padded(footage, moments, pad))
    if not spans:
        raise InputError(f"cannot write {path}: a reel needs at least one moment")
    return _write(footage, spans, Path(path), None)


def save_clips(footage: Footage, moments: Iterable[Span], folder: Path | str, pad: float = 0.0) -> list[Path]:
    """Write each moment with `pad` seconds around it, and return the files in the same order.

    A clip is named for its video and its times. It never replaces a file that is already there.
    """
    spans = _padded(footage, moments, pad)
    stem = safe_stem(footage.path.stem if footage.path else "")
    return [
        save_clip(footage, span, _unused(Path(folder), f"{stem}_{_stamp(span.start)}-{_stamp(span.end)}"))
        for span in spans
    ]


def _write(footage: Footage, spans: list[Span], path: Path, size: Size | None) -> Path:
    check_not_source(path, footage.path)
    size = size or (footage.info.width, footage.info.height)
    audible = isinstance(footage, FileFootage) and has_sound(footage)
    elapsed = 0.0
    with writing_mp4(path, size, footage.info.fps, audible) as writer:
        for span in spans:
            with (
                closing(footage.frames(span.start, span.end, size)) as frames,
                closing(_sound(footage, span)) as sound,
            ):
                count = len(footage.slots_during(span.start, span.end))
                for pixels, shown in tracked(_with_ends(frames, span), f"Writing {path.name}", count):
                    until = elapsed + shown
                    writer.add_picture(pixels, until)
                    while audible and writer.sound_time < until and (block := next(sound, None)) is not None:
                        writer.add_sound(block)
            elapsed += span.duration
    return path


def _padded(footage: Footage, moments: Iterable[Span], pad: float) -> list[Span]:
    if not 0 <= pad < math.inf:
        raise InputError(f"pad must be 0 seconds or more, not {pad}")
    return [_within(footage, Span(moment.start - pad, moment.end + pad)) for moment in moments]


def _within(footage: Footage, span: Span) -> Span:
    """Clamp a span to the video. An instant becomes the frame that is on screen then."""
    duration = footage.info.duration
    if not (span.start <= span.end and span.start <= duration and span.end >= 0):
        whole = format_span(0, duration)
        raise InputError(f"{span.start:g} s to {span.end:g} s is not a stretch of {footage.name} ({whole})")
    start, end = max(span.start, 0.0), min(span.end, duration)
    if end - start >= 0.001:
        return Span(start, end)
    slot = footage.slots_during(min(start, float(footage.times[-1])), None)[0]
    edges = [*footage.times[slot : slot + 2].tolist(), duration]
    return Span(edges[0], edges[1])


def _with_ends(frames: Iterator[Frame], span: Span) -> Iterator[tuple[np.ndarray, float]]:
    """Yield each picture with the time in the clip at which it leaves the screen."""
    for frame, following in pairwise(chain(frames, [Frame(span.end, np.empty(0))])):
        yield frame.pixels, following.time - span.start


def _sound(footage: Footage, span: Span) -> Generator[np.ndarray]:
    if isinstance(footage, FileFootage):
        yield from sound_of(footage, span)


def _stamp(time: float) -> str:
    hours, minutes, seconds, tenths = split_time(time, 1)
    return f"{f'{hours}h' if hours else ''}{minutes:02}m{seconds:02}.{tenths}s"


def _unused(folder: Path, stem: str) -> Path:
    path, copies = folder / f"{stem}.mp4", 1
    while path.exists():
        copies += 1
        path = folder / f"{stem}_{copies}.mp4"
    return path
