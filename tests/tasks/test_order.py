import pytest

from vqa import Curve, Moment
from vqa.tasks.order import are_orders, fit_in_order, steps_of
from vqa.tasks.questions import asks_what_is_shown, presumed_thing


@pytest.mark.parametrize(
    "choice",
    [
        "First waving, then sitting.",
        "waving followed by sitting",
        "sitting after waving",
        "waving -> sitting",
    ],
)
def test_steps_come_in_time_order(choice):
    assert steps_of(choice) == ["waving", "sitting"]


def test_only_the_same_steps_rearranged_are_orders():
    assert are_orders(["waving, then sitting", "sitting, then waving"])
    assert not are_orders(["red, white", "red, blue"]) and not are_orders([]) and not are_orders(["a", "b"])


def test_queries_that_peak_together_are_ordered_by_where_they_differ():
    def curve(*scores):
        return Curve("", [Moment(start, start + 1, score) for start, score in enumerate(scores)], 0.5)

    early, late = curve(0.8, 0.9), curve(0.2, 0.95)
    assert fit_in_order([early, late]) > fit_in_order([late, early])


@pytest.mark.parametrize(
    ("question", "thing"),
    [
        ("What colour is the dog?", "dog"),
        ("What is the tall man holding?", "tall man"),
        ("Where is the cat sitting?", "cat"),
        ("What is the weather like?", None),
        ("What is the video showing?", None),
        ("Which way does the car drive?", "car"),
        ("In which direction did the red car drive past?", "red car"),
        ("Where does the car come from?", "car"),
        ("Which way does the car turn around?", "car"),
        ("Where does the person sit down?", None),
        ("Which way does the camera move overall?", None),
        ("Which way does the main subject move?", None),
    ],
)
def test_what_a_question_takes_for_granted(question, thing):
    assert presumed_thing(question) == thing


@pytest.mark.parametrize(
    ("question", "shown"),
    [
        ("What is the man doing?", True),
        ("Does the man on the left sit down or stand up?", True),
        ("Which of these does nobody do?", False),
        ("Which of these doesn't happen?", False),
        ("Why does he stand up?", False),
        ("Which way does she walk?", False),
    ],
)
def test_only_some_questions_are_answered_by_finding_a_choice(question, shown):
    assert asks_what_is_shown(question) == shown
