"""Judge close-ups against those that were taught: which they resemble, and whether they resemble any."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import safetensors
from scipy.special import expit
from sklearn.linear_model import Ridge

from vqa.encoders.protocol import Floats

BACKGROUND = Path(__file__).parent / "background.safetensors"
PENALTY = 0.3
PACE_SHARE = 0.5  # The pace's say beside the look's; chosen on ARID training clips.
LEAST_SPREAD = 0.1  # Of a measure of pace: examples that happen to agree in one must not make it decisive.
NEAREST = 2  # Examples whose likeness is averaged.
SOFTNESS = 0.05  # Likeness that multiplies the odds by e.
MARGIN_ODDS = 8.0  # Log odds for a whole class's lead over the next.


class Looks:
    """Vectors are compared net of what ordinary footage has in common, if that is known for the encoder."""

    def __init__(self, encoder: str) -> None:
        self._background = _background(encoder)

    def distinct(self, vectors: Sequence[Floats]) -> Floats:
        """Return (vectors, width), each of length 1."""
        stacked = np.stack(vectors)
        if self._background:
            mean, directions, shrink = self._background
            stacked = stacked - mean
            stacked -= (stacked @ directions.T * shrink) @ directions
        return stacked / (np.linalg.norm(stacked, axis=1, keepdims=True) + 1e-9)


def familiar(looks: Floats, examples: Floats, bar: float) -> Floats:
    """Return the chance that each look is of the kind that the examples show."""
    likeness = np.sort(looks @ examples.T.astype(np.float32), axis=1)[:, -NEAREST:].mean(axis=1)
    return expit((likeness - bar) / SOFTNESS)


def fit_classes(looks: Floats, paces: Floats, targets: np.ndarray) -> Floats:
    """Return (width + measures + 1, classes), the last row being the bias. Every class weighs the same."""
    spreads = np.maximum(paces.std(axis=0), LEAST_SPREAD)
    scale = np.concatenate([np.ones(looks.shape[1]), np.sqrt(PACE_SHARE / len(spreads)) / spreads])
    importance = (targets / targets.sum(axis=0).clip(1)).max(axis=1)
    ridge = Ridge(PENALTY).fit(np.hstack([looks, paces]) * scale, targets, importance / importance.mean())
    return np.vstack([(ridge.coef_ * scale).T, ridge.intercept_]).astype(np.float32)


def class_scores(
    looks: Floats, paces: Floats, weights: Floats, examples: Sequence[Floats], bar: float
) -> Floats:
    """Return (looks, labels) from 0 to 1. The weights' last class is "none of them"."""
    votes = np.hstack([looks, paces]) @ weights[:-1] + weights[-1]
    runner_up, best = np.sort(votes, axis=1)[:, -2:].T[..., None]
    lead = expit(MARGIN_ODDS * (votes - np.where(votes == best, runner_up, best)))[:, :-1]
    chances = np.stack(
        [familiar(looks, own, bar) if len(own) else 0 * lead[:, 0] for own in examples], axis=1
    )
    # The winner's familiarity caps all labels, so that doubt does not change their order.
    cap = np.take_along_axis(chances, lead.argmax(axis=1)[:, None], axis=1)
    return np.where(lead > 0.5, np.minimum(lead, cap), 2 * lead * np.minimum(cap, 0.5))


@cache
def _background(encoder: str) -> tuple[Floats, ...]:
    with safetensors.safe_open(BACKGROUND, "numpy") as file:
        names = ("mean", "directions", "shrink") if file.metadata()["encoder"] == encoder else ()
        return tuple(file.get_tensor(name).astype(np.float32) for name in names)
