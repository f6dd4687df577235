"""Counting repetitions, with nothing taught."""

import numpy as np
import pytest

import vqa
from tests.drills import drill, times_of
from vqa.labels import read_labels


def bobbing(*sets, fps=30, **options):
    """Each set is its first frame and its count. A bob takes 24 frames."""
    moves = [(first + 24 * number, "bob") for first, count in sets for number in range(count)]
    frames = drill(moves[-1][0] + 60, moves)
    return vqa.open(frames, times_of(frames, fps), **options)


@pytest.mark.parametrize(("count", "fps"), [(3, 30), (7, 15), (6, 60), (30, 30)])
def test_each_repetition_is_listed(count, fps):
    found = bobbing((30, count), fps=fps).count()
    assert [each.start * fps for each in found] == pytest.approx(30 + 24 * np.arange(count), abs=4)


def test_a_rest_between_sets_is_not_counted():
    assert len(bobbing((10, 5), (250, 4)).count()) == 9


@pytest.mark.parametrize("moves", [[], [(40, "hop")]])
def test_what_does_not_repeat_has_no_repetitions(moves):
    frames = drill(120, moves)
    assert vqa.open(frames, times_of(frames)).count() == []


def test_ask_gives_the_count_with_each_repetition_as_evidence():
    video = bobbing((30, 5))
    answer = video.ask("How many repetitions?")
    assert answer.text.startswith("5 times") and len(answer.evidence) == 5
    assert video.ask("How many reps are there?", choices=["two", "five", "nine"]).text == "five"


def test_real_push_ups_are_counted(shared):
    clips = read_labels(shared / "data/repetitions/train.jsonl")
    sets = [clip for clip in clips if "Pushups" in clip.name and len(clip.events) >= 3]
    clip = min(sets, key=lambda clip: clip.events[-1].end)
    answer = vqa.open(clip.video).ask("How many push-ups?")
    for span, true in zip(answer.evidence, clip.events, strict=True):
        assert true.start < span.middle < true.end
