"""Other ways to shortlist, each a stand-in for the product's `judge_likeliest`."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from unittest.mock import patch

import numpy as np

from vqa.tasks.shortlist import PATIENCE, SLOPE, Effort, Leads, Verdicts, judge_likeliest

FIXED = 32

Way = Callable[[Leads, Verdicts, Effort], tuple[np.ndarray, bool]]


def ways(token_likeness: np.ndarray) -> dict[str, Way]:
    """`token_likeness` holds how near each keyframe's own tokens come to the query's word embeddings."""
    return {
        "gist, learning from each verdict (the product)": judge_likeliest,
        "the same, ended by misses alone": patch("vqa.tasks.shortlist.WORTH_A_LOOK", 2)(judge_likeliest),
        "gist, down a fixed ranking": _down_the_ranking,
        f"gist, the best {FIXED}": partial(_down_the_ranking, most=FIXED),
        "token likeness, down a fixed ranking": partial(_guessing, token_likeness),
        "motion clues alone, down a fixed ranking": partial(_guessing, np.zeros_like(token_likeness)),
    }


def _down_the_ranking(leads: Leads, judge: Verdicts, _: Effort, most: int = 0) -> tuple[np.ndarray, bool]:
    """Judge `most` keyframes, or else go on with the product's patience."""
    looks = np.full(len(leads.needed), np.nan)
    hits = misses = 0
    for keyframe in np.argsort(leads.needed - SLOPE * leads.guesses, kind="stable")[: most or None].tolist():
        (looks[keyframe],) = judge([keyframe])
        hit = bool(looks[keyframe] >= leads.needed[keyframe])
        hits, misses = hits + hit, 0 if hit else misses + 1
        if not most and misses >= PATIENCE + hits:
            break
    return looks, False


def _guessing(guesses: np.ndarray, leads: Leads, judge: Verdicts, effort: Effort) -> tuple[np.ndarray, bool]:
    scaled = guesses * leads.guesses.std() / (guesses.std() or 1)
    return _down_the_ranking(replace(leads, guesses=scaled), judge, effort)
