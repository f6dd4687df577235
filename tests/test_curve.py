from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from vqa import Curve, Moment


def curve(scores):
    return Curve("query", [Moment(second, second + 1, score) for second, score in enumerate(scores)], 0.5)


def test_each_peak_is_one_moment_and_its_slope_is_not_another():
    assert curve([0.1, 0.99, 0.96, 0.6, 0.1, 0.8, 0.1]).moments() == [Moment(1, 3, 0.99), Moment(5, 6, 0.8)]


def test_a_high_peak_keeps_its_sure_neighbours_and_a_low_one_bridges_no_gap():
    assert curve([0.1, 0.9, 0.99, 0.9, 0.9, 0.1]).moments() == [Moment(1, 5, 0.99)]
    assert len(curve([0.55, 0.3, 0.3, 0.55]).moments()) == 2


def test_occurrences_part_where_the_score_dips_below_the_threshold_and_only_there():
    assert curve([0.95, 0.45, 0.7, 0.7, 0.1]).moments() == [Moment(0, 1, 0.95), Moment(2, 4, 0.7)]
    assert curve([0.95, 0.7, 0.95, 0.7, 0.7]).moments() == [Moment(0, 5, 0.95)]


@given(st.lists(st.floats(0, 1), min_size=1, max_size=30), st.floats(0, 1))
def test_a_threshold_only_filters_the_ranked_candidates(scores, least):
    ranked = curve(scores).moments(0)
    assert ranked[0].score == max(scores)
    assert curve(scores).moments(least) == [moment for moment in ranked if moment.score >= least]
    assert all(one.end < other.start for one, other in pairwise(sorted(ranked, key=lambda m: m.start)))
