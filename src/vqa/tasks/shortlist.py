"""Choose which keyframes the language model judges, learning from each verdict where the next hit may be."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import ndtr

from vqa.runtime.progress import tracked

LONG_SECONDS = 300.0  # Up to here every keyframe is judged.

# The prior on a keyframe's log odds, after 249 keyframes of training clips against ten queries.
# Those are the stock model's verdicts, so it holds for any adapter.
LEVEL, LEVEL_SPREAD = -3.5, 1.5  # The query's own mean.
SLOPE, SLOPE_SPREAD = 1.1, 0.4  # For each unit of the guess.
ALIKE_SPREAD = 1.2  # The part that keyframes which look alike share. At 0.7, 4% of hits were lost, not 2%.
NOISE = 0.7
TRAITS = 128

ROUND = 4  # Keyframes judged between one choice and the next.
PATIENCE = 8  # Misses in a row that end a search, and one more for each hit.
WORTH_A_LOOK = 0.1  # It never ends while a keyframe has this chance of a hit.
SUREST = 8.0  # Log odds that the language model never reaches.

Verdicts = Callable[[list[int]], Sequence[float]]  # Gives the log odds of keyframes, by their places.


@dataclass(frozen=True)
class Effort:
    """How far a search goes. `min_score` lowers what counts as a hit, and `top` ends it at so many."""

    exhaustive: bool = False
    min_score: float | None = None
    top: int | None = None
    edges: bool = True  # Whether each hit is followed to its ends.


USUAL = Effort()


@dataclass(frozen=True)
class Leads:
    """What is known of each keyframe beforehand."""

    guesses: np.ndarray  # (keyframes,): the log chance of the query's words
    traits: np.ndarray  # (keyframes, TRAITS)
    needed: np.ndarray  # (keyframes,): the log odds at which one of its windows becomes a hit
    neighbours: np.ndarray  # (pairs, 2): keyframes whose windows touch


def is_long(seconds: float) -> bool:
    return seconds > LONG_SECONDS


def traits_of(gists: np.ndarray) -> np.ndarray:
    """Shrink (keyframes, width) to (keyframes, TRAITS), keeping which are alike."""
    return np.asarray(gists @ _projection(gists.shape[1]))


def judge_likeliest(leads: Leads, judge: Verdicts, effort: Effort) -> tuple[np.ndarray, bool]:
    """Return each keyframe's log odds, NaN where not judged, and whether `top` cut the search short."""
    belief = _Belief(leads)
    looks = np.full(len(leads.needed), np.nan)
    hits = misses = 0
    steps = tracked(range(len(looks)), "Searching, which may end early")
    next(steps)
    stopped_early = False

    def visit(keyframes: np.ndarray) -> np.ndarray:
        looks[keyframes] = judge(keyframes.tolist())
        for keyframe in keyframes:
            belief.learn(keyframe, looks[keyframe])
            next(steps, None)
        return looks[keyframes] >= leads.needed[keyframes]

    while (waiting := np.flatnonzero(np.isnan(looks) & (leads.needed < SUREST))).size or not hits + misses:
        # Even where nothing can be a hit, the best candidates are wanted.
        waiting = waiting if waiting.size else np.arange(len(looks))
        margins = belief.margins()[waiting]
        if misses >= PATIENCE + hits and ndtr(margins.max()) < WORTH_A_LOOK:
            break
        if effort.top and _runs(looks >= leads.needed, leads.neighbours) >= effort.top:
            stopped_early = True
            break
        for hit in visit(waiting[np.argsort(-margins, kind="stable")[:ROUND]]):
            hits, misses = hits + hit, 0 if hit else misses + 1
        while effort.edges and (beside := _beside_hits(looks, leads)).size:
            visit(beside)
    deque(steps, maxlen=0)
    return looks, stopped_early


class _Belief:
    """A Bayesian linear fit of the verdicts to the guess and the traits."""

    def __init__(self, leads: Leads) -> None:
        guesses = leads.guesses - leads.guesses.mean()
        traits = leads.traits - leads.traits.mean(axis=0)
        traits /= np.linalg.norm(traits, axis=1, keepdims=True) + 1e-6
        self._inputs = np.column_stack(
            [np.full(len(guesses), LEVEL_SPREAD), SLOPE_SPREAD * guesses, ALIKE_SPREAD * traits]
        )
        self._needed = leads.needed
        self._means = LEVEL + SLOPE * guesses
        self._variances = (self._inputs**2).sum(axis=1) + NOISE**2
        self._covariance = np.eye(self._inputs.shape[1])

    def margins(self) -> np.ndarray:
        """Return by how many standard deviations each keyframe is expected to be a hit."""
        return np.asarray((self._means - self._needed) / np.sqrt(self._variances))

    def learn(self, keyframe: int, look: float) -> None:
        direction = self._covariance @ self._inputs[keyframe]
        shared, variance = self._inputs @ direction, self._variances[keyframe]
        self._means += shared * (look - self._means[keyframe]) / variance
        self._variances -= shared**2 / variance
        self._covariance -= np.outer(direction, direction) / variance


def _beside_hits(looks: np.ndarray, leads: Leads) -> np.ndarray:
    """Return the unjudged keyframes into which a hit may run on."""
    open_ended = np.isnan(looks) & (leads.needed < SUREST)
    pairs = np.concatenate([leads.neighbours, leads.neighbours[:, ::-1]])
    return np.unique(pairs[(looks >= leads.needed)[pairs[:, 0]] & open_ended[pairs[:, 1]], 1])


def _runs(hits: np.ndarray, neighbours: np.ndarray) -> int:
    """Count the separate hits, or a few less where a keyframe stands for several stretches."""
    return max(int(hits.any()), int(hits.sum() - hits[neighbours].all(axis=1).sum()))


@cache
def _projection(width: int) -> np.ndarray:
    return np.random.RandomState(0).standard_normal((width, TRAITS)).astype(np.float32)
