"""Weigh the clues on held-out videos, so that one threshold means "not found" for any query."""

from collections.abc import Iterator, Sequence
from random import Random

import numpy as np
from sklearn.linear_model import LogisticRegression

from vqa.adapters.config import Calibration
from vqa.features.movement import DIRECTIONS, STILL
from vqa.hybrid import Hybrid
from vqa.runtime.progress import tracked
from vqa.tasks import clues
from vqa.training.copies import Truth
from vqa.training.phrases import LEXICON, Phrase, is_everyday, opposite, write_phrases
from vqa.training.projector import read_view
from vqa.training.samples import Sample, View, add_keyframes

ABSENT_WEIGHT = 2.0  # A video offers many windows to be wrong about, and needs only one that is right.
SAMPLES_PER_CLUE = 25  # Each gives about seven trials.
CLUES = ("appearance", "movement", "action", "rival")


def fit_calibration(hybrid: Hybrid, held_out: Sequence[Sample], rng: Random) -> Calibration:
    rows, truths = weigh_trials(hybrid, held_out, rng)
    if len(set(truths)) < 2:
        return Calibration()
    # Most real queries name no learned action, so each trial also counts as if this one did not.
    rows, truths = rows + [[*row[:2], 0.0, 0.0] for row in rows], truths * 2
    share = np.mean(truths)
    weights = np.where(truths, 0.5 / share, 0.5 * ABSENT_WEIGHT / (1 - share))
    fitted = LogisticRegression(alpha=10 / 3).fit(rows, truths, sample_weight=weights)
    found = dict(zip(CLUES, fitted.coef_[0].round(3).tolist(), strict=True))
    return Calibration(**found, bias=round(fitted.intercept_[0], 3))


def weigh_trials(hybrid: Hybrid, pool: Sequence[Sample], rng: Random) -> tuple[list[list[float]], list[bool]]:
    """Return the clues of each trial, and whether its query is true."""
    rows, truths = [], []
    most = SAMPLES_PER_CLUE * (len(CLUES) if hybrid.config.encoder else 1)
    tried = rng.sample(pool, min(len(pool), most))
    add_keyframes(hybrid, tried)
    for sample in tracked(tried, "Calibrating"):
        for query, views in _trials(sample, pool, rng):
            looks = clues.appearance(hybrid, sample.keyframes[:1], query)[0]
            asked = clues.concepts_asked(hybrid, query) if hybrid.config.encoder else None
            for view, truth in views:
                rows.append([looks, *(_motion_clues(hybrid, view, *asked) if asked else [0.0] * 3)])
                truths.append(truth)
    return rows, truths


def _motion_clues(hybrid: Hybrid, view: View, movements: np.ndarray, actions: np.ndarray) -> list[float]:
    reading = read_view(hybrid, view) if view.encoded else None
    acts = clues.action_evidence(hybrid, view.encoded, reading) @ actions
    return [movements @ clues.movement_evidence(view.movement), *acts]


def _trials(
    sample: Sample, pool: Sequence[Sample], rng: Random
) -> Iterator[tuple[str, list[tuple[View, bool]]]]:
    """Yield queries, each with views of the sample and whether they show it."""
    view, label, own = sample.views[0], sample.label, sample.descriptions
    if not own:
        return
    said = rng.choice(own)
    frozen = [(View(STILL, None, Truth(None)), False)] if label and not view.movement.still else []
    yield said, [(view, True), *frozen]
    others = [text for other in pool for text in other.descriptions[:1] if text not in own]
    # People ask about what could plausibly be there, so most absent queries are near misses.
    misses = (
        [phrase.text for phrase in write_phrases([], 6, rng) if _about_people(phrase)][:2] if label else []
    )
    if label and is_everyday(label):
        alike = sorted({other for other in others if is_everyday(other)})
        misses += rng.sample(alike, min(2, len(alike)))
    for query in [*rng.sample(others, min(1 if misses else 2, len(others))), *misses, *sample.source.absent]:
        yield query, [(view, False)]
    if backwards := label and opposite(label):
        played_back = [(other, True) for other in sample.views if other.truth.label == backwards]
        yield backwards, [(view, False), *played_back[:1]]
    if direction := view.movement.direction:
        for named in (direction, rng.choice([other for other in DIRECTIONS if other != direction])):
            yield f"{said}, moving {rng.choice(LEXICON['directions'][named])}", [(view, named == direction)]


def _about_people(phrase: Phrase) -> bool:
    """Postures and bare nouns are left out: they are often true of a clip that is labelled otherwise."""
    return "moving" in phrase.concepts and phrase.text.startswith(tuple(LEXICON["people"]))
