"""Score windows against a query: all of them in a short video, and a shortlist in hours of footage."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from scipy.special import expit, logit

from vqa.curve import Curve
from vqa.features.plan import Window
from vqa.features.video import VideoFeatures
from vqa.hybrid import Hybrid
from vqa.results import Moment
from vqa.runtime.batching import in_batches
from vqa.runtime.progress import tracked
from vqa.tasks import clues
from vqa.tasks.gist import words_asked
from vqa.tasks.posture import posture_doubt
from vqa.tasks.shortlist import USUAL, Effort, Leads, is_long, judge_likeliest, traits_of
from vqa.tasks.sketch import Sketch

NAMES_AN_ACTION = 0.05  # Below it the motion encoder could not move a score, so it is not run.

Keyframe = tuple[int, float]  # A video's place among those searched, and a time in it.
Judge = Callable[[list[Keyframe]], Sequence[float]]


@dataclass(frozen=True)
class Scored:
    """A window that was not judged scores 0, and a video with none that was has no curve."""

    curves: list[Curve | None]
    keyframes: int
    judged: int
    stopped_early: bool


@dataclass(frozen=True)
class _Weighed:
    """One video against one query, before any keyframe is judged."""

    spans: np.ndarray  # (windows, 2)
    shown: np.ndarray  # (windows,): the place of each window's keyframe in `times`
    times: np.ndarray  # (keyframes,)
    odds: np.ndarray  # (windows,): all but the keyframe's part
    skim: np.ndarray  # (keyframes, 1 + traits), led by the guess; no columns if there are no gists


def score(
    hybrid: Hybrid, features: VideoFeatures, windows: Sequence[Window], query: str, effort: Effort = USUAL
) -> Curve:
    """Return the calibrated chance that each window shows `query`."""
    asked = Query(hybrid, query)
    long = is_long(windows[-1].end - windows[0].start)
    if not long:
        features.keyframes([window.keyframe for window in windows])  # In one pass over the file.
    if not long or not hybrid.sees:
        effort = Effort(exhaustive=True)
    sketch = Sketch.of(hybrid, features, windows, asked.names_an_action, with_gists=not effort.exhaustive)

    def judge(keyframes: list[Keyframe]) -> Sequence[float]:
        return asked.looks(features.keyframes([time for _, time in keyframes]))

    (curve,) = asked.score([sketch], judge, effort).curves
    assert curve is not None
    return curve


def support(
    hybrid: Hybrid, features: VideoFeatures, windows: Sequence[Window], texts: Sequence[str]
) -> np.ndarray:
    """Return the windows' mean log odds of showing each text, or zeros if they name no different actions."""
    queries = [Query(hybrid, text) for text in texts]
    if len({query.action for query in queries}) < 2:
        return np.zeros(len(queries))
    sketch = Sketch.of(hybrid, features, windows, with_gists=False)
    pictures = features.keyframes(sketch.times.tolist())
    return np.array([query.odds(sketch, pictures).mean() for query in queries])


class Query:
    """What a text asks of a window."""

    def __init__(self, hybrid: Hybrid, text: str) -> None:
        self._hybrid, self._text = hybrid, text
        self._weights = hybrid.config.calibration
        self._concepts = clues.concepts_asked(hybrid, text) if hybrid.config.encoder else None
        self.names_an_action = bool(self._concepts and self._concepts[1].sum() > NAMES_AN_ACTION)
        self.action = int(self._concepts[1].argmax()) if self._concepts and self.names_an_action else None

    def looks(self, pictures: Sequence[torch.Tensor]) -> list[float]:
        """Return the language model's verdict on each keyframe, as log odds."""
        seen = clues.appearance(self._hybrid, pictures, self._text)
        return list((seen + posture_doubt(self._hybrid, pictures, self._text)).tolist())

    def odds(self, sketch: Sketch, pictures: Sequence[torch.Tensor]) -> np.ndarray:
        """Return each window's log odds, given all of the sketch's keyframes."""
        looks = np.array(self.looks(pictures))[sketch.shown]
        return self._weigh(sketch, None).odds + self._weights.appearance * looks

    def score(self, sketches: Iterable[Sketch], judge: Judge, effort: Effort) -> Scored:
        """Score several videos as one body of footage. Only one sketch is held at a time."""
        words = None if effort.exhaustive else words_asked(self._hybrid, self._text)
        videos = [self._weigh(sketch, words) for sketch in sketches]
        keyframes = [(place, time) for place, video in enumerate(videos) for time in video.times.tolist()]
        firsts = np.cumsum([0, *(len(video.times) for video in videos)])
        if effort.exhaustive or not keyframes:
            verdicts = tracked(in_batches(keyframes, judge, clues.BATCH), "Judging keyframes", len(keyframes))
            looks, stopped_early = np.array(list(verdicts)), False
        else:
            looks, stopped_early = judge_likeliest(
                self._leads(videos, firsts, effort), lambda some: judge([keyframes[n] for n in some]), effort
            )
        curves = [
            self._curve(video, looks[first + video.shown])
            for video, first in zip(videos, firsts[:-1], strict=True)
        ]
        return Scored(curves, len(keyframes), int(np.isfinite(looks).sum()), stopped_early)

    def _weigh(self, sketch: Sketch, words: np.ndarray | None) -> _Weighed:
        weights = self._weights
        odds = np.full(len(sketch.spans), weights.bias)
        if self._concepts:
            movements, actions = self._concepts
            odds += weights.movement * sketch.moves @ movements
            if self.names_an_action and sketch.acts is not None:
                odds += sketch.acts @ actions @ [weights.action, weights.rival]
        skim = np.empty((len(sketch.times), 0))
        if words is not None and sketch.gists is not None:
            gists = sketch.gists.astype(np.float32)
            skim = np.column_stack([gists @ words, traits_of(gists)])
        return _Weighed(sketch.spans, sketch.shown, sketch.times, odds, skim)

    def _leads(self, videos: list[_Weighed], firsts: np.ndarray, effort: Effort) -> Leads:
        least = min(self._hybrid.config.threshold, effort.min_score or 1.0)
        shown = [first + video.shown for video, first in zip(videos, firsts[:-1], strict=True)]
        shortfall = logit(least) - np.concatenate([video.odds for video in videos])
        needed = np.full(firsts[-1], np.inf)
        np.minimum.at(needed, np.concatenate(shown), shortfall / max(self._weights.appearance, 1e-3))
        pairs = np.concatenate([np.column_stack([order[:-1], order[1:]]) for order in shown])
        skim = np.concatenate([video.skim for video in videos])
        return Leads(skim[:, 0], skim[:, 1:], needed, pairs[pairs[:, 0] != pairs[:, 1]])

    def _curve(self, video: _Weighed, looks: np.ndarray) -> Curve | None:
        if np.isnan(looks).all():
            return None
        chances = np.nan_to_num(expit(video.odds + self._weights.appearance * looks))
        scored = zip(video.spans.tolist(), chances.tolist(), strict=True)
        windows = [Moment(start, end, chance) for (start, end), chance in scored]
        return Curve(self._text, windows, self._hybrid.config.threshold)
