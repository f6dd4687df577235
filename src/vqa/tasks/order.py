"""Tell in which order some things happen, from their scores over time."""

import re
from collections.abc import Sequence

import numpy as np
from scipy.special import logit

from vqa.curve import Curve

_THEN = re.compile(
    r"[,;]? (?:and )?(?:then|later|next|afterwards?|after that),? |,? (?:followed by|before) |, | -> "
)


def steps_of(choice: str) -> list[str]:
    """Return what a choice lists, in time order: "b after a" gives a and b."""
    text = re.sub(r"^(?:at )?first,? |\.$", "", choice.lower())
    steps = _THEN.split(text)
    return [
        step.removesuffix(" first") for step in (steps if len(steps) > 1 else text.split(" after ")[::-1])
    ]


def are_orders(choices: Sequence[str]) -> bool:
    """Tell choices that list the same steps in different orders."""
    listed = {tuple(sorted(steps_of(choice))) for choice in choices}
    return len(listed) == 1 and len(listed.pop()) > 1


def fit_in_order(curves: Sequence[Curve]) -> float:
    """Return the best mean log odds of windows that show each curve's query in turn.

    Alike queries score high in the same places, so their separate peaks would say little.
    """
    ahead = np.zeros(len(curves[0].windows) + 1)
    for curve in curves:
        odds = logit(np.clip([window.score for window in curve.windows], 1e-9, 1 - 1e-9))
        ahead = np.maximum.accumulate([-np.inf, *(ahead[:-1] + odds)])
    return float(ahead[-1] / len(curves))
