"""Make the adapter that training starts from: new, or an earlier one with room for new actions."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from vqa.adapters.adapter import read_weights
from vqa.adapters.config import AdapterConfig, Source, find_adapter, read_config
from vqa.adapters.matcher import concepts
from vqa.adapters.sources import describe_source, locate_source
from vqa.encoders.motion import class_names, default_sampling
from vqa.encoders.sampling import Sampling
from vqa.encoders.tower import has_tower
from vqa.errors import ModelError
from vqa.hybrid import Hybrid
from vqa.labels import LabelledVideo
from vqa.language.base import read_base_config
from vqa.runtime.devices import Compute
from vqa.training.phrases import group_gestures
from vqa.training.projector import IMPOSSIBLE, start_projector
from vqa.training.settings import SCRATCH, Recipe

LEAST_EXAMPLES = 2  # A rarer label is taught as a caption, and gets no action of its own.
MOST_ACTIONS = 200  # New ones in a run. Each costs 30 kB of weights.
KEYFRAME_RATE = 1.0  # Without a motion stream, nothing is seen between frames this far apart.


@dataclass(frozen=True)
class Parent:
    folder: Path
    config: AdapterConfig


def find_parent(recipe: Recipe) -> Parent | None:
    """Return the adapter to continue from. Unasked, the shipped one is passed over where it does not fit."""
    if recipe.start == SCRATCH:
        return None
    folder = find_adapter(recipe.start or ("hybrid" if recipe.motion else "no-motion"))
    config = read_config(folder)
    if (config.encoder is not None) != recipe.motion:
        advice = "leave out" if config.encoder else "add"
        raise ModelError(
            f"{recipe.start} {'has a' if config.encoder else 'has no'} motion encoder: {advice} --no-motion"
        )
    if recipe.model and not describe_source(recipe.model).is_same(config.base_model):
        if recipe.start:
            raise ModelError(f"{recipe.start} was trained for {config.base_model.name}, not {recipe.model}")
        return None
    return Parent(folder, config)


def start_hybrid(
    recipe: Recipe, parent: Parent | None, videos: Sequence[LabelledVideo], compute: Compute
) -> Hybrid:
    """Until it is trained, it behaves as its parent does."""
    hybrid = Hybrid(_config(recipe, parent.config if parent else None, videos), None, compute)
    if hybrid.config.encoder:
        start_projector(hybrid)
    if parent:
        _inherit(hybrid, parent)
    return hybrid


def _config(recipe: Recipe, old: AdapterConfig | None, videos: Sequence[LabelledVideo]) -> AdapterConfig:
    model, encoder_name = recipe.default_models
    base_model = old.base_model if old and not recipe.model else describe_source(model)
    kept: dict[str, Any] = {"detail_rank": recipe.detail_rank}
    if old:
        kept = old.model_dump(include={"lora_rank", "detail_rank", "calibration", "threshold"})
    if not recipe.motion:
        return AdapterConfig(
            base_model=base_model, encoder=None, sampling=Sampling(track_rate=KEYFRAME_RATE), **kept
        )
    encoder = old.encoder if old and old.encoder and not recipe.encoder else describe_source(encoder_name)
    alike = old if old and _same_encoder(old, encoder) else None
    counts = Counter(event.label for video in videos for event in video.events if not event.is_point)
    labels = {label for label, count in counts.most_common(MOST_ACTIONS) if count >= LEAST_EXAMPLES}
    folder = locate_source(encoder)
    # Deferring would silence captions that a user taught, now or earlier.
    captioned = any(video.captions for video in videos) or labels != set(counts) or (old and not old.defers)
    sees = has_tower(read_base_config(locate_source(base_model, None, "--model")))
    return AdapterConfig(
        base_model=base_model,
        encoder=encoder,
        sampling=alike.sampling if alike else default_sampling(folder),
        reads_pace=True,
        defers=sees and (not captioned if recipe.defers is None else recipe.defers),
        actions=tuple(sorted(labels.union(alike.actions if alike else ()))),
        gestures=alike.gestures if alike else group_gestures(class_names(folder)),
        **kept,
    )


def _same_encoder(old: AdapterConfig, encoder: Source | None) -> bool:
    return bool(old.encoder and encoder and old.encoder.is_same(encoder))


@torch.no_grad()
def _inherit(hybrid: Hybrid, parent: Parent) -> None:
    """Copy the parent's weights, with each action's in its new place."""
    adapter, new, old = hybrid.adapter, hybrid.config, parent.config
    weights, theirs = adapter.weights(), read_weights(parent.folder, old)
    actions, named = ([[*config.actions, None] for config in (new, old)], [concepts(new), concepts(old)])
    votes = [[(side, name) for side in ("for", "against") for name in names] for names in named]
    rows: dict[str, Any] = {
        "projector.words": actions,
        "projector.recognize": actions,
        "matcher.vote.3": votes,
    }
    if new.encoder:
        weights["matcher.vote.3.weight"].zero_()
        weights["matcher.vote.3.bias"].fill_(IMPOSSIBLE / 6)
        if _same_encoder(old, new.encoder):
            adapter.projector.memory = theirs["projector.memory"].float()
        else:
            # Only the tokens are of use with another encoder.
            theirs = {
                name: value for name, value in theirs.items() if "projector" not in name or "words" in name
            }
        theirs.pop("projector.memory", None)
    for name, value in theirs.items():
        if places := rows.get(name) or rows.get(name.rpartition(".")[0]):
            for place, key in enumerate(places[0]):
                if key in places[1]:
                    weights[name][place] = value[places[1].index(key)]
        else:
            weights[name] = value
    weights.pop("projector.memory", None)
    adapter.set_weights(weights)
