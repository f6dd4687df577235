"""More than five minutes: a shortlist for `find` and `ask`, and chapters for `summarize`."""

from itertools import pairwise

import pytest

import vqa
from tests.clips import passes

MOVES = [(start, start + 2, "left" if start < 200 else "down") for start in (20, 45, 70, 95, 250, 275, 300)]


@pytest.fixture(scope="module")
def long(tiny):
    return vqa.load(tiny.adapter).open(*passes(330, MOVES, size=(32, 32), side=8))


def test_a_judged_window_scores_as_in_an_exhaustive_search(long):
    shortlisted, every = (
        long.score("a square slides left", exhaustive=all_).windows for all_ in (False, True)
    )
    judged = [(one.score, other.score) for one, other in zip(shortlisted, every, strict=True) if one.score]
    assert judged and all(one == pytest.approx(other, abs=1e-3) for one, other in judged)
    assert all(window.score for window in every)


def test_chapters_cover_the_events_at_every_level(long):
    full, main, brief = (long.summarize(detail=detail) for detail in ("events", "main", "chapters"))
    assert len(full.events) == len(MOVES) > len(full.chapters) > 1
    assert brief.events == brief.chapters == main.chapters and len(main.events) > len(main.chapters)
    for timeline in (full, main):
        assert all(one.end <= other.start for one, other in pairwise(timeline.chapters))
        for event in timeline.events:
            assert max(chapter.overlap(event) for chapter in timeline.chapters) == event.duration
    assert long.summarize(end=100).chapters == []
    with pytest.raises(vqa.InputError, match="choose from"):
        long.summarize(detail="all")
