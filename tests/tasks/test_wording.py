import pytest

from vqa import Span
from vqa.events.wording import report
from vqa.tasks.questions import Kind
from vqa.tasks.wording import say

TWO = [Span(1, 2), Span(3, 3.125)]


@pytest.mark.parametrize(
    ("kind", "found", "text"),
    [
        (Kind.WHETHER, [], "No."),
        (Kind.WHEN, TWO[:1], "From 0:01.0 to 0:02.0."),
        (Kind.HOW_OFTEN, TWO[:1], "1 time: from 0:01.0 to 0:02.0."),
    ],
)
def test_found_and_taught_events_are_worded_alike(kind, found, text):
    assert say(kind, found) == report(kind, found, Span(0, 9), [], slowdown=1) == text


def test_a_taught_event_is_timed_more_finely_and_in_real_time():
    assert say(Kind.HOW_LONG, TWO) == "1.1 seconds in all: from 0:01.0 to 0:02.0 and from 0:03.0 to 0:03.1."
    assert report(Kind.HOW_LONG, TWO, Span(0, 9), [], slowdown=2) == (
        "0.56 seconds in all: from 0:01.0 to 0:02.0 and from 0:03.000 to 0:03.125."
    )
    assert report(Kind.HOW_LONG, [Span(3, 3)], Span(0, 9), [], slowdown=1) == "An instant: at 0:03.000."
