from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vqa.eval.system import Unparsed
from vqa.eval.systems.parse import parse_choice, parse_events, parse_spans, runs_past
from vqa.eval.systems.prompts import stamp
from vqa.results import Event, Span


@pytest.mark.parametrize(
    ("reply", "spans"),
    [
        ("From 00:03 to 00:05, the", [(3, 5)]),
        ("0:00:03.5–0:00:05", [(3.5, 5)]),
        ("From 00:03:00 to 00:05:00", [(3, 5)]),
        ("between 3 and 5 seconds", [(3, 5)]),
        ("It happens in 3.2 - 5.0 seconds.", [(3.2, 5)]),
        ("[[3.0, 5.0], [8, 9]]", [(3, 5), (8, 9)]),
        ("It starts at 3s and ends at 5s.", [(3, 5)]),
        ("**Start:** 00:03, **End:** 00:05", [(3, 5)]),
        ('```json\n[{"start_time": 3, "end_time": "00:05"}]\n```', [(3, 5)]),
        ("1 min 5 s to 1m10s", [(65, 70)]),
        ("00:08 to 00:09 and 00:03 to 00:05 and 00:03 to 00:05", [(8, 9), (3, 5)]),
        ("At 00:04, 2-3 people fall", [(4, 5)]),
        ("00:05 to 00:03", [(3, 5)]),
        ("00:04 to 00:04", [(4, 5)]),
        ("01:30 to 01:55", [(90, 100)]),
    ],
)
def test_spans_are_read_in_many_forms(reply, spans):
    assert parse_spans(reply, 100, 1) == [Span(*span) for span in spans]


@pytest.mark.parametrize("reply", ["", "The 2 men fall.", "From 05:00 to 06:00"])
def test_a_reply_without_a_usable_time_is_unparsed(reply):
    with pytest.raises(Unparsed):
        parse_spans(reply, 100, 1)
    with pytest.raises(Unparsed):
        parse_events(reply, 100)


@pytest.mark.parametrize(
    "reply",
    [
        "1. 00:00 - 00:04: A man walks.\n2. 00:04 - 00:09: He falls.\n3",
        "00:00 - 00:04: A man walks. 00:04 - 00:12: He falls. 00:12 - 00:15: He dances.",
        "00:00: A man walks\n00:02: A man walks\n00:04: He falls",
        "Here is the list:\n- **00:00-00:04**\n  A man walks\n\n- **00:04-00:09**\n  He falls",
        "A man walks from 0 to 4 seconds. He falls from 4 to 9 seconds.",
        "A man walks (0:00-0:04), He falls (0:04-0:09)",
        "| 00:04 - 00:09 | He falls |\n| 00:00 - 00:04 | A man walks |",
        '[{"start": 0, "end": 4, "event": "A man walks"}, {"start": 4, "end": 9, "event": "He falls"}, {"sta',
    ],
)
def test_timelines_are_read_in_many_forms(reply):
    assert parse_events(reply, 9) == [Event(0, 4, "A man walks"), Event(4, 9, "He falls")]


def test_separate_occurrences_stay_separate_and_nothing_is_an_answer():
    assert len(parse_events("0:00-0:02 he jogs\n0:05-0:07 he jogs", 9)) == 2
    assert parse_events("Nothing happens.", 9) == []


def test_a_timeline_is_over_once_it_passes_the_end():
    assert not runs_past("0:05: a walk\n2. 00:08: a fall", 9)
    assert runs_past("0:05: a walk\n2. 00:09", 9)


@pytest.mark.parametrize(
    "reply",
    [
        "B",
        "b.",
        "**B**",
        "(B)",
        "B) to the right",
        "The answer is B because",
        "A man walks to the right.",
        "To the right",
    ],
)
def test_choices_are_read_by_letter_or_by_words(reply):
    assert parse_choice(reply, ["to the left", "to the right"]) == 1


def test_a_choice_is_not_found_inside_a_word_or_a_longer_choice():
    assert parse_choice("He walks slowly, I think", ["walks", "walks slowly"]) == 1
    with pytest.raises(Unparsed):
        parse_choice("I cannot know.", ["Yes", "No"])


@given(st.integers(0, 8000), st.integers(1, 900))
def test_stamps_are_read_back(start, length):
    assert parse_spans(f"{stamp(start)} to {stamp(start + length, 1)}", 9000, 1) == [
        Span(start, start + length)
    ]


@given(st.lists(st.sampled_from([*"0159:.-\n{}[],", " ", " to ", "00:0", "s", " min", "walks"])).map("".join))
def test_whatever_is_read_lies_inside_the_video(reply):
    with suppress(Unparsed):
        for span in parse_spans(reply, 30, 1) + parse_events(reply, 30):
            assert 0 <= span.start < span.end <= 30
