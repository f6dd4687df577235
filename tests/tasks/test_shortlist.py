"""The shortlist, against verdicts that are known beforehand."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from vqa.tasks.shortlist import TRAITS, Effort, Leads, judge_likeliest

COUNT = 2000


def search(looks, guesses, **effort):
    traits = np.random.default_rng(0).normal(size=(COUNT, TRAITS))
    chain = np.column_stack([np.arange(COUNT - 1), np.arange(1, COUNT)])
    asked = []

    def judge(keyframes):
        asked.extend(keyframes)
        return looks[keyframes]

    judged, stopped = judge_likeliest(Leads(guesses, traits, np.zeros(COUNT), chain), judge, Effort(**effort))
    assert sorted(asked) == np.flatnonzero(np.isfinite(judged)).tolist()
    return judged, stopped


def planted(seed, hits):
    rng = np.random.default_rng(seed)
    looks = rng.normal(-5, 0.7, COUNT)
    looks[rng.choice(COUNT, hits, replace=False)] = 3
    return looks, looks / 2 + rng.normal(0, 0.4, COUNT)


@given(st.integers(0, 1000), st.integers(0, 150))
def test_every_occurrence_is_found_and_the_work_follows_their_number(seed, hits):
    looks, guesses = planted(seed, hits)
    judged, stopped = search(looks, guesses)
    assert (judged >= 0).sum() == hits and not stopped
    assert 0 < np.isfinite(judged).sum() <= 16 + 5 * hits


def test_a_hit_is_followed_to_its_ends_where_the_guess_is_blind():
    looks, guesses = planted(0, 0)
    looks[700:730], guesses[711] = 3, 3
    assert np.flatnonzero(search(looks, guesses)[0] >= 0).tolist() == list(range(700, 730))


def test_top_ends_the_search_and_says_so():
    judged, stopped = search(*planted(0, 100), top=5)
    assert 5 <= (judged >= 0).sum() < 20 and stopped
