import pytest
from hypothesis import given
from hypothesis import strategies as st

from vqa import Answer, Span
from vqa.tasks import wording
from vqa.tasks.questions import Kind, Request, read_question


@pytest.mark.parametrize(
    ("question", "kind", "topic"),
    [
        ("When does the dog jump?", Kind.WHEN, "the dog jump"),
        ("Can you tell me at what time the door opens?", Kind.WHEN, "the door opens"),
        ("How many times does she serve in the video?", Kind.HOW_OFTEN, "she serve"),
        ("How long does the man wait?", Kind.HOW_LONG, "the man wait"),
        ("How long is the rope?", Kind.OPEN, "the rope"),
        ("Is there a cat?", Kind.WHETHER, "a cat"),
        ("Is it day or night?", Kind.OPEN, ""),
        ("What time of day is it?", Kind.OPEN, ""),
        ("What happens after the van stops?", Kind.AFTER, "the van stops"),
        ("What does he do before he sits down?", Kind.BEFORE, "he sits down"),
        ("Which way does the bus turn?", Kind.OPEN, "the bus turn"),
        ("What happens in this clip?", Kind.OPEN, ""),
        ("What happens first?", Kind.FIRST, ""),
    ],
)
def test_kind_and_topic(question, kind, topic):
    assert read_question(question) == Request(kind, topic)


def test_alternatives_in_the_question():
    assert read_question("Which comes first, waving or sitting?").alternatives == ("waving", "sitting")


def test_a_pronoun_refers_to_the_earlier_turn():
    history = [Answer("Is there a cat?", "Yes.", [])]
    assert read_question("When does it happen?", history) == Request(Kind.WHEN, "a cat")


@given(st.text(max_size=200))
def test_any_text_is_read(text):
    assert len(read_question(text).topic) <= len(text.lower())


def test_choices_are_matched_to_what_was_found():
    whole, found = Span(0, 90), [Span(70, 74), Span(80, 81)]
    assert wording.pick(Kind.HOW_OFTEN, found, whole, ["once", "two times", "3"]) == "two times"
    assert wording.pick(Kind.WHEN, found, whole, ["at the start", "at the end"]) == "at the end"
    assert wording.pick(Kind.WHEN, found, whole, ["0:12", "1:12"]) == "1:12"
    assert wording.pick(Kind.WHETHER, [], whole, ["Yes", "No"]) == "No"
    assert wording.pick(Kind.WHEN, found, whole, ["by day", "by night"]) is None


def test_times_written_by_the_language_model_are_dropped():
    assert (
        wording.without_times("He jumps at 0:03 and rests from 4 seconds to 00:09.") == "He jumps and rests."
    )
