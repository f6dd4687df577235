"""The four tasks with the real models, on the drawn clip and on real footage."""

import dataclasses
import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import vqa
from vqa.media import open_footage
from vqa.synth.demo import EVENTS

DRIVE, BOUNCE = EVENTS


def iou(one, other):
    return one.overlap(other) / (one.duration + other.duration - one.overlap(other))


def test_find_gives_the_true_span(demo):
    assert iou(demo.find("a red car drives past")[0], DRIVE) > 0.7
    assert iou(demo.find("a ball falls")[0], BOUNCE) > 0.5


def test_find_gives_nothing_for_what_never_happens_but_still_ranks_candidates(demo):
    assert demo.find("a woman plays the drums") == []
    scores = [moment.score for moment in demo.find("a woman plays the drums", min_score=0)]
    assert scores and scores == sorted(scores, reverse=True)


def test_summarize_has_each_event_and_nothing_for_the_pause(demo):
    streamed = []
    timeline = demo.summarize(on_event=streamed.append)
    assert streamed == timeline.events
    assert "car" in timeline.events[0].text and "car" in timeline.summary
    assert iou(timeline.events[0], DRIVE) > 0.7
    assert any(event.overlap(BOUNCE) > 1 for event in timeline.events)
    assert not any(event.overlap(vqa.Span(5.5, 7)) for event in timeline.events)


def test_ask_answers_and_cites_the_span(demo):
    growing = []
    answer = demo.ask("What colour is the car?", on_text=growing.append)
    assert "red" in answer.text.lower()
    assert growing[-1] == answer.text
    assert any(span.overlap(DRIVE) > 1 for span in answer.evidence)
    with pytest.raises(dataclasses.FrozenInstanceError):
        answer.text = "blue"


def test_a_thing_that_is_not_there_is_given_no_direction(demo):
    assert demo.ask("Which way does the horse run?").text == "No horse was found in the video."


def test_choices_among_learned_actions_follow_the_motion(shared):
    clip = vqa.open(shared / "data/kth/videos/person15_jogging_d1.mp4")
    choices = ["a person sits down", "a person runs", "a person plays the drums"]
    assert clip.ask("Which is shown?", choices, start=0.8, end=2.9).text == "a person runs"


def test_motion_that_was_never_learned_is_captioned_from_its_pictures(shared):
    caption = vqa.open(shared / "data/msvd/videos/vid264.mp4").caption()
    assert "woman" in caption and "moving it" not in caption


def test_a_question_about_looks_does_not_wait_for_the_motion_encoder(demo_clip):
    frames = np.stack([frame.pixels for frame in open_footage(demo_clip).frames_at([2.5, 2.7, 2.9, 3.1])])
    stages = set()
    with vqa.on_progress(lambda progress: stages.add(progress.stage)):
        answer = vqa.open(frames, times=[0, 0.2, 0.4, 0.6]).ask("What colour is the car?")
    assert "red" in answer.text.lower() and "Encoding motion" not in stages


def test_direction_follows_the_motion_and_not_the_stills(demo_clip):
    frames = np.stack([frame.pixels for frame in open_footage(demo_clip).frames_at(np.arange(1, 5, 0.1))])
    choices = ["to the left", "to the right"]
    for played, truth in ((frames, "to the right"), (frames[::-1], "to the left")):
        video = vqa.open(played, times=np.arange(len(frames)) / 10)
        assert video.ask("Which way does the car go?", choices=choices).text == truth


def test_when_agrees_with_find_and_a_follow_up_keeps_the_topic(demo):
    first = demo.ask("Does the red car drive past?")
    follow_up = demo.ask("When does it happen?", history=[first])
    (moment,) = demo.find("the red car drive past")
    assert first.text.startswith("Yes")
    assert follow_up.evidence == [vqa.Span(moment.start, moment.end)]
    assert re.fullmatch(r"From 0:0\d\.\d to 0:0\d\.\d\.", follow_up.text)


def test_throughout_and_never_are_not_read_as_at_some_point(demo):
    assert demo.ask("Does the red car drive past the whole time?").text.startswith("No, only from 0:0")
    assert "was found from" in demo.ask("Does the red car never drive past?").text


def test_order_and_count_come_from_find(demo):
    choices = ["a ball falls", "a car drives past"]
    first, last = demo.ask(["Which comes first?", "Which happens last?"], choices=choices)
    assert (first.text, last.text) == (choices[1], choices[0])
    assert (
        demo.ask("How many times does a car drive past?", choices=["never", "once", "twice"]).text == "once"
    )


def test_start_and_end_restrict_every_task(demo):
    assert "car" in demo.caption(start=1, end=5)
    assert not re.search(r"\bcar\b", demo.caption(start=7, end=11))
    assert demo.find("a red car drives past", start=6) == []
    spans = [
        *demo.summarize(start=2, end=4).events,
        *demo.find("a car", 0, start=2, end=4),
        *demo.ask("What happens?", start=2, end=4).evidence,
    ]
    assert len(spans) >= 3 and all(2 <= span.start < span.end <= 4 for span in spans)


def test_the_same_call_gives_the_same_result_whatever_else_runs(demo):
    calls = [lambda: demo.find("a car", 0), lambda: demo.caption(1, 5)]
    alone = [call() for call in calls]
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(lambda call: call(), calls)) == alone


def test_a_caption_ends_with_the_measured_direction(demo):
    assert demo.caption(1, 5).endswith("to the right.")


def test_going_down_to_the_floor_is_not_called_sitting_down(shared):
    video = vqa.open(shared / "data/falls/videos/subject3_fall_15.mp4")
    assert "falls" in video.summarize().summary
    assert "falls" in video.ask("What happens?").text


def test_a_hand_is_captioned_by_its_gesture(shared):
    video = vqa.open(shared / "data/scenes/videos/bottle-detection.mp4")
    first, second = video.summarize(5, 15).events
    assert "picks up a bottle" in first.text and "puts down a bottle" in second.text


def test_of_two_things_that_pass_each_other_the_one_asked_about_gives_the_direction(shared):
    video = vqa.open(shared / "data/scenes/videos/car-detection.mp4")
    assert video.ask("Which way does the red car drive?", ["up", "down"], start=14, end=20).text == "up"


def test_a_car_is_not_captioned_with_a_person_s_verb(shared):
    caption = vqa.open(shared / "data/scenes/videos/car-detection.mp4").caption(25, 28)
    assert "car" in caption and "runs" not in caption and "person" not in caption


def test_find_gives_every_occurrence_in_real_footage(shared):
    from vqa.labels import read_labels

    labelled = read_labels(shared / "data/kth/dev.jsonl")[0]
    found = sorted(vqa.open(labelled.video).find(labelled.events[0].label), key=lambda moment: moment.start)
    assert len(found) == len(labelled.events)
    assert all(iou(moment, event) > 0.5 for moment, event in zip(found, labelled.events, strict=True))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda video: video.ask(" "), "some text"),
        (lambda video: video.ask("x" * 2000), "limit"),
        (lambda video: video.ask("Which?", choices="ab"), "list"),
        (lambda video: video.ask("Which?", history=["hello"]), "earlier answers"),
        (lambda video: video.find("a car", min_score=7), "from 0 to 1"),
        (lambda video: video.caption(start=99), "outside"),
        (lambda video: video.caption(start=float("nan")), "outside"),
        (lambda video: video.summarize(start=3, end=2), "not after"),
    ],
)
def test_bad_arguments_are_refused(demo, call, cause):
    with pytest.raises(vqa.VqaError, match=cause):
        call(demo)
