"""The hybrid model's parts, each loaded when first needed, and how features reach the language model."""

import threading
from collections.abc import Callable, Sequence
from enum import Enum, auto
from pathlib import Path
from typing import Any

import torch

from vqa.adapters.adapter import Adapter
from vqa.adapters.config import AdapterConfig
from vqa.adapters.projector import Reading, summarize_window
from vqa.adapters.sources import locate_source, training_advice
from vqa.encoders.motion import load_motion_encoder, vector_width
from vqa.encoders.pooling import MeanOnly
from vqa.encoders.protocol import Encoded, MotionEncoder
from vqa.encoders.tower import VisionTower, has_tower
from vqa.errors import ModelError, first_line
from vqa.features.movement import Movement
from vqa.features.plan import Window
from vqa.features.store import FeatureStore
from vqa.features.video import VideoFeatures
from vqa.language.base import load_base_model, read_base_config
from vqa.language.grid import Grid
from vqa.language.model import LanguageModel
from vqa.language.prompts import Glimpse, Prompt, load_prompts
from vqa.media import Footage
from vqa.runtime.devices import Compute
from vqa.runtime.hub import revision_of


class Sight(Enum):
    """How much of a window the language model is shown."""

    MOTION = auto()  # All of it.
    MOVEMENT = auto()  # Its motion is not encoded, and stands as none of the learned actions.
    STILLS = auto()  # Keyframes alone, as the stock model knows them.


class Hybrid:
    """With no `weights` folder the adapter is untrained, which only training may ask for."""

    def __init__(
        self,
        config: AdapterConfig,
        weights: Path | None,
        compute: Compute,
        model: str | Path | None = None,
        encoder: str | Path | None = None,
    ) -> None:
        self.config = config
        self.compute = compute
        self._weights = weights
        self._model = model
        self._encoder = encoder
        self._parts: dict[str, Any] = {}
        self._loading = threading.RLock()
        if encoder is not None and config.encoder is None:
            raise ModelError(f"this adapter reads no motion encoder; {training_advice('--encoder', encoder)}")
        # Checked at once, as a task that happens not to need a stand-in would pass it over in silence.
        _ = model and self._model_folder, encoder and self._encoder_folder

    def features(self, footage: Footage, store: FeatureStore | None = None) -> VideoFeatures:
        return VideoFeatures(footage, self, self.config.sampling, store or FeatureStore())

    def prefix(
        self,
        features: VideoFeatures,
        windows: Sequence[Window],
        max_keyframes: int,
        sight: Sight = Sight.MOTION,
    ) -> Prompt:
        """Lay out `windows` for the language model, showing at most so many of their keyframes."""
        times = keyframe_times(windows, max_keyframes)
        unshown = dict(zip(times, features.keyframes(times), strict=True))
        if sight == Sight.STILLS:
            return self.language.prompts.video([Glimpse(keyframe) for keyframe in unshown.values()])
        unread = sight == Sight.MOVEMENT and self.sees  # A text-only model has nothing else to go by.
        readings = [None] * len(windows) if unread else self.readings(features, windows)
        glimpses = [
            self.glimpse(unshown.pop(window.keyframe, None), reading, window.movement)
            for window, reading in zip(windows, readings, strict=True)
        ]
        return self.language.prompts.video(glimpses)

    def readings(self, features: VideoFeatures, windows: Sequence[Window]) -> Sequence[Reading | None]:
        """Return what the projector makes of each window, or None where it has no motion to read."""
        if not self.config.encoder:
            return [None] * len(windows)
        return [
            self.read(encoded, window.movement) if encoded else None
            for window, encoded in zip(windows, features.motion(windows), strict=True)
        ]

    def read(self, encoded: Encoded, movement: Movement) -> Reading:
        return self.adapter.projector.read(summarize_window(encoded.vector, movement.measures()))

    def glimpse(self, keyframe: torch.Tensor | None, reading: Reading | None, movement: Movement) -> Glimpse:
        """Movement with no reading is shown as none of the learned actions."""
        if not self.config.encoder:
            return Glimpse(keyframe)
        projector = self.adapter.projector
        tokens = None if movement.still else projector(reading or projector.unfamiliar)
        return Glimpse(keyframe, tokens, movement.words())

    @property
    def language(self) -> LanguageModel:
        return self._part("language", self._load_language)

    @property
    def sees(self) -> bool:
        """Whether the base model reads keyframes. A text-only one is fed by motion tokens alone."""
        return self._part("sees", lambda: has_tower(read_base_config(self._model_folder)))

    @property
    def adapter(self) -> Adapter:
        return self._part("adapter", self._load_adapter)

    @property
    def tower(self) -> VisionTower:
        return self._part("tower", lambda: VisionTower(self._vlm, self._model_folder, self.compute))

    @property
    def motion(self) -> MotionEncoder:
        return self._part("motion", self._load_motion)

    @property
    def tower_name(self) -> str:
        return revision_of(self._model_folder)

    @property
    def motion_name(self) -> str:
        return revision_of(self._encoder_folder) + " mean" * self._reads_mean_only

    @property
    def _vlm(self) -> Any:
        return self._part("vlm", lambda: load_base_model(self._model_folder, self.compute))

    @property
    def _model_folder(self) -> Path:
        return self._part(
            "model folder", lambda: locate_source(self.config.base_model, self._model, "--model")
        )

    @property
    def _encoder_folder(self) -> Path:
        source = self.config.encoder
        if source is None:
            raise ModelError("this adapter reads keyframes alone, and has no motion encoder")
        return self._part("encoder folder", lambda: locate_source(source, self._encoder))

    @property
    def _reads_mean_only(self) -> bool:
        source = self.config.encoder
        return bool(
            source and source.kind == "videomae" and source.width < vector_width(self._encoder_folder)
        )

    def _load_motion(self) -> MotionEncoder:
        frames, size = self.config.sampling.motion_frames, self.config.sampling.motion_size
        encoder = load_motion_encoder(self._encoder_folder, self.compute, frames, size)
        return MeanOnly(encoder) if self._reads_mean_only else encoder

    def _load_language(self) -> LanguageModel:
        prompts = load_prompts(self._model_folder)
        return LanguageModel(
            self.adapter.decoder, self._vlm.get_output_embeddings(), prompts, Grid.of(self._vlm)
        )

    def _load_adapter(self) -> Adapter:
        name = self.config.base_model.name
        if not self.sees and not self.config.encoder:
            raise ModelError(f"{name} reads no pictures, so it needs a motion encoder: leave out --no-motion")
        decoder = self._vlm.get_decoder()
        try:
            adapter = Adapter(self.config, decoder)
        except ValueError as error:
            raise ModelError(f"cannot put a LoRA on {name}: {first_line(error)}") from error
        if self._weights is not None:
            adapter.load(self._weights)
            adapter.requires_grad_(False)
        return adapter

    def _part[Part](self, name: str, load: Callable[[], Part]) -> Part:
        with self._loading:
            if name not in self._parts:
                self._parts[name] = load()
            part: Part = self._parts[name]
            return part


def keyframe_times(windows: Sequence[Window], count: int) -> list[float]:
    return spread(list(dict.fromkeys(window.keyframe for window in windows)), count)


def spread[Part](items: Sequence[Part], count: int) -> list[Part]:
    """Return at most `count` of the items, evenly spaced and in order."""
    if len(items) <= count:
        return list(items)
    return [items[int((place + 0.5) * len(items) / count)] for place in range(count)]
