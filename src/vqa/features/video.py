"""One video's features. Each is computed when first needed, and then read from the cache."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict
from functools import cached_property
from typing import Protocol

import numpy as np
import safetensors.torch
import torch

from vqa.encoders.protocol import Encoded, MotionEncoder, Pixels
from vqa.encoders.sampling import Sampling
from vqa.encoders.tower import VisionTower
from vqa.features.kept import kept
from vqa.features.plan import Plan, Window, chunks_of, make_plan
from vqa.features.store import FeatureStore, video_key
from vqa.media import Footage
from vqa.results import Span
from vqa.runtime.batching import encoder_batch, in_batches
from vqa.runtime.devices import Compute
from vqa.runtime.progress import tracked

HELD_KEYFRAMES = 512  # 60 MB; the others are read from the cache again.
BLOCK = 32  # Keyframes fetched at a time, where all would not fit in memory.

Entry = dict[str, torch.Tensor]


class Encoders(Protocol):
    """The encoders, loaded when first touched, and names that change whenever their output would."""

    compute: Compute

    @property
    def tower(self) -> VisionTower: ...
    @property
    def tower_name(self) -> str: ...
    @property
    def motion(self) -> MotionEncoder: ...
    @property
    def motion_name(self) -> str: ...


class VideoFeatures:
    def __init__(self, footage: Footage, encoders: Encoders, sampling: Sampling, store: FeatureStore) -> None:
        self.footage = footage
        self._encoders = encoders
        self._sampling = sampling
        self._store = store
        self._batch = encoder_batch(encoders.compute.device)
        self._held: dict[str, Entry] = {}
        self._held_keyframes: dict[str, Entry] = {}
        self._last_windows: tuple[Span, list[Window]] | None = None

    def windows(self, span: Span) -> list[Window]:
        """Return windows in time order that cover `span` with no gap."""
        last = self._last_windows
        if last is None or last[0] != span:
            last = self._last_windows = span, self._windows(span)
        return list(last[1])

    def _windows(self, span: Span) -> list[Window]:
        rate = self._sampling.track_rate
        chunks = [chunk for chunk in chunks_of(self.footage.info.duration) if chunk.overlap(span) > 0]

        def compute(missing: list[Span]) -> Iterator[Entry]:
            for chunk in missing:
                yield _entry(asdict(make_plan(self.footage, chunk, rate)))

        # Damage is only noticed by decoding, so a damaged chunk is read on every run and warns each time.
        def sound(chunk: Span) -> bool:
            return not any(map(chunk.overlap, self.footage.damage))

        entries = self._cached(f"plan {rate}", chunks, compute, "Reading the video", sound)
        return [window for entry in entries for window in Plan(**_arrays(entry)).windows(span)]

    def motion(self, windows: Sequence[Window]) -> list[Encoded | None]:
        """Return the motion encoder's view of each window, or None where nothing moves."""
        count, size = self._sampling.motion_frames, self._sampling.motion_size

        def compute(missing: list[Span]) -> Iterator[Entry]:
            pixels = motion_frames(self.footage, missing, self._sampling)
            for encoded in in_batches(pixels, self._encoders.motion.encode, self._batch):
                yield _entry(asdict(encoded))

        moving = [Span(window.start, window.end) for window in windows if not window.movement.still]
        kind = f"motion {self._encoders.motion_name} {count} {size}"
        entries = iter(self._cached(kind, moving, compute, "Encoding motion"))
        return [None if window.movement.still else Encoded(**_arrays(next(entries))) for window in windows]

    def keyframes(self, times: Sequence[float]) -> list[torch.Tensor]:
        """Return (tokens, width) for the frame at each time."""
        size = self._sampling.keyframe_size

        def compute(missing: list[Span]) -> Iterator[Entry]:
            frames = self.footage.frames_at([instant.start for instant in missing], (size, size))
            for tokens in in_batches(
                (frame.pixels for frame in frames), self._encoders.tower.encode, self._batch
            ):
                yield {"tokens": tokens}

        if len(self._held_keyframes) > HELD_KEYFRAMES:
            self._held_keyframes = {}
        kind, instants = _keyframe_kind(self._encoders, self._sampling), [Span(time, time) for time in times]
        entries = self._cached(kind, instants, compute, "Encoding keyframes", held=self._held_keyframes)
        return [entry["tokens"] for entry in entries]

    def from_keyframes(
        self,
        name: str,
        times: Sequence[float],
        derive: Callable[[list[torch.Tensor]], list[torch.Tensor]],
        stage: str,
    ) -> list[np.ndarray]:
        """Return what `derive` makes of each keyframe. `name` must change whenever that would."""

        def compute(missing: list[Span]) -> Iterator[Entry]:
            keyframes = in_batches([instant.start for instant in missing], self.keyframes, BLOCK)
            for derived in in_batches(keyframes, derive, self._batch):
                yield {"derived": derived}

        kind = f"{name} {_keyframe_kind(self._encoders, self._sampling)}"
        entries = self._cached(kind, [Span(time, time) for time in times], compute, stage)
        return [entry["derived"].numpy() for entry in entries]

    def gathered(self, name: str, windows: Sequence[Window], gather: Callable[[], np.ndarray]) -> np.ndarray:
        """Keep what `gather` makes of many entries as one, which is far quicker to read than they are."""
        layout = np.array([(window.start, window.end, window.keyframe) for window in windows])
        key = f"{name} {hashlib.sha256(layout.tobytes()).hexdigest()}"
        return kept(self._store, self.footage, key, gather, decodes=False)

    @cached_property
    def _video_key(self) -> str:
        return video_key(self.footage.fingerprint())

    def _cached(
        self,
        kind: str,
        spans: list[Span],
        compute: Callable[[list[Span]], Iterable[Entry]],
        stage: str,
        keep: Callable[[Span], bool] = lambda _: True,
        held: dict[str, Entry] | None = None,
    ) -> list[Entry]:
        """Return an entry per span, computing the missing ones in time order and keeping each at once."""
        held = self._held if held is None else held
        keys = {span: _key(kind, span) for span in spans}
        for key in keys.values():
            if key not in held and (content := self._store.read(self._video_key, key)):
                held[key] = safetensors.torch.load(content)
        missing = sorted((span for span in keys if keys[span] not in held), key=lambda s: s.start)
        if missing:
            for span, entry in tracked(zip(missing, compute(missing), strict=True), stage, len(missing)):
                if keep(span):
                    self._store.write(self._video_key, keys[span], safetensors.torch.save(entry))
                held[keys[span]] = entry
        return [held[keys[span]] for span in spans]


def motion_frames(footage: Footage, spans: Sequence[Span], sampling: Sampling) -> Iterator[Pixels]:
    """Yield what the motion encoder is shown of each span: (frames, size, size, 3)."""
    count, size = sampling.motion_frames, sampling.motion_size
    places = (np.arange(count) + 0.5) / count
    times = np.concatenate([span.start + places * span.duration for span in spans])
    frames = footage.frames_at(times, (size, size))
    return (np.stack([next(frames).pixels for _ in range(count)]) for _ in spans)


def stored_keyframe(
    store: FeatureStore, encoders: Encoders, sampling: Sampling, fingerprint: str, time: float
) -> torch.Tensor | None:
    """Return a keyframe from the cache, without opening its video."""
    content = store.read(video_key(fingerprint), _key(_keyframe_kind(encoders, sampling), Span(time, time)))
    return safetensors.torch.load(content)["tokens"] if content else None


def _keyframe_kind(encoders: Encoders, sampling: Sampling) -> str:
    return f"keyframe {encoders.tower_name} {sampling.keyframe_size}"


def _key(kind: str, span: Span) -> str:
    return f"{kind} {span.start!r} {span.end!r}"


def _entry(arrays: dict[str, np.ndarray]) -> Entry:
    return {name: torch.from_numpy(array) for name, array in arrays.items()}


def _arrays(entry: Entry) -> dict[str, np.ndarray]:
    return {name: tensor.numpy() for name, tensor in entry.items()}
