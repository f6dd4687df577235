"""Weigh the clues on held-out videos, so that one threshold means "not found" for any query."""

import random
from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from vqa.adapters.config import Calibration
from vqa.features.movement import DIRECTIONS, STILL
from vqa.hybrid import Hybrid
from vqa.runtime.progress import tracked
from vqa.tasks import clues
from vqa.training.phrases import LEXICON, Phrase, write_phrases
from vqa.training.samples import Sample, View

ABSENT_WEIGHT = 2.0  # A video offers many windows to be wrong about, and needs only one that is right.


def fit_calibration(hybrid: Hybrid, held_out: Sequence[Sample], rng: random.Random) -> Calibration:
    rows, truths = [], []
    for sample in tracked(held_out, "Calibrating"):
        for query, views in _trials(sample, held_out, rng):
            looks = clues.appearance(hybrid, sample.keyframes[:1], query)[0]
            asked = clues.concepts_asked(hybrid, query) if hybrid.config.encoder else None
            for view, truth in views:
                action = movement = 0.0
                if asked:
                    movement = asked[0] @ clues.movement_evidence(view.movement)
                    action = asked[1] @ clues.action_evidence(hybrid, view.encoded)
                # Most real queries name no learned action, so each trial also counts as if this one did not.
                rows += [[looks, action, movement], [looks, 0.0, movement]]
                truths += [truth, truth]
    if len(set(truths)) < 2:
        return Calibration()
    share = np.mean(truths)
    weights = np.where(truths, 0.5 / share, 0.5 * ABSENT_WEIGHT / (1 - share))
    fitted = LogisticRegression(C=0.3).fit(rows, truths, sample_weight=weights)
    appearance, action, movement = fitted.coef_[0].round(3).tolist()
    return Calibration(
        appearance=appearance, action=action, movement=movement, bias=round(fitted.intercept_[0], 3)
    )


def _trials(
    sample: Sample, pool: Sequence[Sample], rng: random.Random
) -> Iterator[tuple[str, list[tuple[View, bool]]]]:
    """Yield queries, each with views of the sample and whether they show it."""
    view = sample.views[0]
    own = sample.descriptions
    if not own:
        return
    said = rng.choice(own)
    frozen = [(View(STILL, None, None), False)] if sample.label and not view.movement.still else []
    yield said, [(view, True), *frozen]
    others = [text for other in pool for text in other.descriptions[:1] if text not in own]
    # People ask about what could plausibly be there, so most absent queries are near misses.
    everyday = (
        [phrase.text for phrase in write_phrases([], 8, rng) if _about_people(phrase)][:3]
        if sample.label
        else []
    )
    for query in [
        *rng.sample(others, min(1 if everyday else 2, len(others))),
        *everyday,
        *sample.source.absent,
    ]:
        yield query, [(view, False)]
    if direction := view.movement.direction:
        for named in (direction, rng.choice([other for other in DIRECTIONS if other != direction])):
            yield f"{said}, moving {rng.choice(LEXICON['directions'][named])}", [(view, named == direction)]


def _about_people(phrase: Phrase) -> bool:
    """Postures and bare nouns are left out: they are often true of a clip that is labelled otherwise."""
    return "moving" in phrase.concepts and phrase.text.startswith(tuple(LEXICON["people"]))
