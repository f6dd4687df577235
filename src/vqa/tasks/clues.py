"""The clues that a window shows a query: how its keyframe looks, what action it holds, how it moves."""

import math
from collections.abc import Sequence

import numpy as np
import torch

from vqa.adapters.matcher import MOVEMENTS
from vqa.adapters.projector import Reading
from vqa.encoders.protocol import Encoded
from vqa.features.movement import CROSSING, DIRECTIONS, FAST, LEAST_TRAVEL, Movement
from vqa.hybrid import Hybrid
from vqa.runtime.batching import in_batches
from vqa.runtime.progress import tracked
from vqa.tasks.activity import LIVELY

BATCH = 16  # Keyframes a pass: larger batches are no faster on a CPU.


def appearance(hybrid: Hybrid, keyframes: Sequence[torch.Tensor], query: str) -> list[float]:
    """Return the stock model's log odds that each keyframe shows `query`; 0 if it cannot see."""
    if not hybrid.sees:
        return [0.0] * len(keyframes)
    language = hybrid.language
    question = language.prompts.shows(query)
    pictures = map(language.prompts.picture, keyframes)
    odds = in_batches(pictures, lambda batch: language.odds_of_yes(batch, question), BATCH)
    return list(tracked(odds, "Searching", len(keyframes)))


@torch.no_grad()
def concepts_asked(hybrid: Hybrid, query: str) -> tuple[np.ndarray, np.ndarray]:
    """Return how surely `query` asks for each movement, and for each action or gesture."""
    (words,) = hybrid.language.word_states([query])
    asked = hybrid.adapter.matcher(words).sigmoid().numpy()
    movements, *named = np.split(asked, [len(MOVEMENTS), len(MOVEMENTS) + len(hybrid.config.actions)])
    return movements, np.concatenate([part / max(1.0, part.sum()) for part in named])


def action_evidence(hybrid: Hybrid, encoded: Encoded | None, reading: Reading | None) -> np.ndarray:
    """Return (2, actions + gestures): support of -0.5 to 1, and -1 to 0 for a rival action's lead.

    Unfamiliar footage counts against none.
    """
    config = hybrid.config
    evidence = np.zeros((2, len(config.actions) + len(config.gestures)))
    if encoded is None or reading is None:
        evidence[0] = -0.5
        return evidence
    chances, gestures = reading.actions.numpy()[:-1], gesture_chances(hybrid, encoded)
    evidence[0] = [*1.5 * np.sqrt(chances) - 0.5 * chances.sum(), *1.25 * np.sqrt(gestures) - 0.25]
    evidence[1, : len(chances)] = np.sqrt(chances) - np.sqrt(chances.max(initial=0))
    return evidence


def gesture_chances(hybrid: Hybrid, encoded: Encoded) -> np.ndarray:
    return np.array([encoded.classes[list(classes)].sum() for classes in hybrid.config.gestures.values()])


def movement_evidence(movement: Movement, lively: float = LIVELY) -> np.ndarray:
    """Return about -1.5 to 0.3 for each movement: a fit says little, and a misfit rules a window out."""
    x, y = movement.heading
    distance = math.hypot(x, y)
    reach = max(distance, 2 * LEAST_TRAVEL)
    speed = min(movement.speed / FAST, 1)
    evidence = {
        "moving": -1.5 if movement.still else float(np.clip(math.log10(movement.changed / lively), -1, 0)),
        "resting": 0.0 if movement.still else -min(1.0, 2 * speed),
        "travelling": 0.6 * (distance / reach - 0.8),
        "fast": speed - 0.8,
        "slow": 0.4 - speed,
    }
    for direction, net, swept in zip(DIRECTIONS, (-x, x, -y, y), movement.sweep, strict=True):
        # Two things that pass each other net to nothing, so a long sweep counts for something by itself.
        evidence[direction] = max(net / reach - 0.7, 1.2 * swept / max(*movement.sweep, 2 * CROSSING) - 1.2)
    return np.array([evidence[name] for name in MOVEMENTS])
