"""More than five minutes: a shortlist for `find` and `ask`, and chapters for `summarize`."""

from itertools import pairwise

import pytest

import vqa
from tests.clips import passes
from vqa.export import render_timeline, timeline_json
from vqa.media import open_footage
from vqa.tasks.gist import gists, words_asked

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


def test_the_real_models_gist_puts_the_thing_asked_for_first(demo):
    hybrid, car = vqa.api.default_model().hybrid, demo.find("a red car")[0]
    features = hybrid.features(open_footage(demo.path))
    windows = features.windows(vqa.Span(0, demo.info.duration))
    guesses = gists(hybrid, features, [window.keyframe for window in windows]) @ words_asked(
        hybrid, "a red car"
    )
    assert windows[guesses.argmax()].overlap(car) > 0


def test_chapters_show_in_the_formats_that_can_hold_them():
    events = [vqa.Event(1, 2, "one"), vqa.Event(3, 4, "two"), vqa.Event(70, 80, "three")]
    timeline = vqa.Timeline("All.", events, [vqa.Event(1, 4, "First"), vqa.Event(70, 80, "Second")])
    rows = render_timeline(timeline).splitlines()[1:]
    assert [(row.startswith(" "), row.split()[-1]) for row in rows if row] == [
        (False, "First"), (True, "one"), (True, "two"), (False, "Second"), (True, "three"),
    ]  # fmt: skip
    assert render_timeline(timeline, "chapters") == "0:00 Start\n0:01 First\n1:10 Second\n"
    assert render_timeline(timeline, "md").split("## 1:10 Second")[1].count("three") == 1
    assert [one["text"] for one in timeline_json(timeline)["chapters"]] == ["First", "Second"]
