"""Taught events in `ask`, `find` and `summarize`."""

import csv

import pytest

import vqa
from vqa.events.names import label_named
from vqa.export import render_timeline
from vqa.media import open_footage

GOLF = ["address", "toe-up", "mid-backswing", "top", "impact", "mid-follow-through", "a person jumps"]


@pytest.fixture(scope="module")
def video(lesson):
    return vqa.open(lesson.video, events=lesson.file)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("How long from the take-off to the landing?", "0.60 seconds on average: 0.60 and 0.60."),
        (
            "What is the time between landing and peak in the first half?",
            "0.30 seconds: from 0:01.000 to 0:01.300.",
        ),
        ("How many jabs?", "2 times: at 0:03.100 and at 0:03.400."),
        ("When is the last peak?", "At 0:05.300."),
        ("Is there a jab in the first 2 seconds?", "No."),
        ("What happens after the take-off?", "Peak, at 0:01.000."),
        ("Which comes first, the jab or the landing?", "the landing"),
    ],
)
def test_questions_that_name_taught_events_are_answered_from_them(video, question, answer):
    assert video.ask(question).text == answer


def test_find_knows_their_names_and_keeps_close_ones_apart(video):
    assert sorted(moment.start for moment in video.find("the jab")) == pytest.approx([3.1, 3.4])
    assert video.find("jabs", end=2) == [] != video.find("jabs", min_score=0, end=2)


def test_the_play_by_play_has_them_in_order_with_their_places(video):
    told = []
    timeline = video.summarize(end=2, on_event=told.append)
    assert told == timeline.events == sorted(told, key=lambda event: event.start)
    assert timeline.summary.endswith("Spotted: take-off, peak, landing.")
    rows = {row["text"]: row for row in csv.DictReader(render_timeline(timeline, "csv").splitlines())}
    assert [rows[name]["direction"] for name in ("take-off", "landing")] == ["up", "down"]
    assert (rows["take-off"]["start"], rows["take-off"]["place"]) == ("0.700", "centre")


def test_in_slow_motion_lengths_are_real_and_positions_are_the_players(lesson):
    frames = list(open_footage(lesson.video).frames(end=2))
    slow = [frame.pixels for frame in frames], [4 * frame.time for frame in frames]
    video = vqa.open(*slow, events=lesson.taught, capture_fps=30)
    assert [event.start for event in video.spot()] == pytest.approx([2.8, 4, 5.2])
    answer = video.ask("How long from take-off to landing?")
    assert answer.text == "0.60 seconds: from 0:02.800 to 0:05.200."
    assert answer.evidence[0].end == pytest.approx(5.2)


@pytest.mark.parametrize(
    ("phrase", "label"),
    [
        ("the top of the backswing", "top"),
        ("the golfer makes impact", "impact"),
        ("Toe up", "toe-up"),
        ("the follow-through", "mid-follow-through"),
        ("someone jumping", "a person jumps"),
        ("a dog jumps", None),
        ("mid", None),
        ("the", None),
    ],
)
def test_a_phrase_names_an_event_or_none(phrase, label):
    assert label_named(phrase, GOLF) == label
