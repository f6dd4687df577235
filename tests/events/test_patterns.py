"""What is learned about order from the labels alone."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from vqa.events.patterns import learn_patterns, matches
from vqa.labels import LabelledEvent

STEP = 1 / 30


def points(names, gap=0.5):
    return [LabelledEvent(gap * place, gap * place, name) for place, name in enumerate(names)]


@given(st.permutations("abcde"), st.integers(1, 4))
def test_an_order_that_is_kept_is_learned_however_often_it_starts_over(order, rounds):
    [pattern] = learn_patterns([points(order * rounds)] * 2, STEP)
    assert list(pattern.labels) == order


def test_events_in_no_fixed_order_stand_alone():
    patterns = learn_patterns([points("aabab"), points("bbaab")], STEP)
    assert [pattern.labels for pattern in patterns] == [("a",), ("b",)]


@given(st.lists(st.integers(9, 200), min_size=1, max_size=8))
def test_peaks_a_third_of_a_second_apart_stay_separate(gaps):
    steps = np.cumsum(gaps)
    response = np.exp(-0.5 * ((np.arange(steps[-1] + 9)[:, None] - steps) / 1.2) ** 2).sum(axis=1)
    [pattern] = learn_patterns([points("aaa", gap=3)], STEP)
    assert sorted(round(match.first) for match in matches(pattern, [response[:, None]], STEP)) == list(steps)
