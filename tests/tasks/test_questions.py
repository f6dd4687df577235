import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from vqa import Answer, Span
from vqa.tasks import wording
from vqa.tasks.choices import pick
from vqa.tasks.questions import Kind, Request, asks_for_action, read_question
from vqa.tasks.stretch import named_stretch


@pytest.mark.parametrize(
    ("question", "kind", "topic"),
    [
        ("When does the dog jump?", Kind.WHEN, "the dog jump"),
        ("Can you tell me at what time the door opens?", Kind.WHEN, "the door opens"),
        ("How many times does she serve in the video?", Kind.HOW_OFTEN, "she serve"),
        ("How long does the man wait?", Kind.HOW_LONG, "the man wait"),
        ("How long is the rally?", Kind.HOW_LONG, "the rally"),
        ("How long is the video?", Kind.HOW_LONG, ""),
        ("In the given video, when does he fall? Give the time in seconds.", Kind.WHEN, "he fall"),
        ("During which part of the video does the action 'a man waves' occur?", Kind.WHEN, "a man waves"),
        ("How many seconds into the video does he fall?", Kind.WHEN, "he fall"),
        ("Can you see a dog?", Kind.WHETHER, "a dog"),
        ("Tell me if the gate opens.", Kind.WHETHER, "the gate opens"),
        ("When he falls, is he holding a cup?", Kind.OPEN, "he falls, is he holding a cup"),
        ("How many vans pass?", Kind.HOW_OFTEN, "vans pass"),
        ("How many people are there?", Kind.OPEN, ""),
        ("What's happening?", Kind.OPEN, ""),
        ("What is the order of the events?", Kind.ORDER, ""),
        ("Who jumps first?", Kind.FIRST, "jumps"),
        ("Is there a cat?", Kind.WHETHER, "a cat"),
        ("Is it day or night?", Kind.OPEN, "it day or night"),
        ("What time of day is it?", Kind.OPEN, ""),
        ("What happens after the van stops?", Kind.AFTER, "the van stops"),
        ("What does he do before he sits down?", Kind.BEFORE, "he sits down"),
        ("Which way does the bus turn?", Kind.OPEN, "the bus turn"),
        ("What happens in this clip?", Kind.OPEN, ""),
        ("What happens first?", Kind.FIRST, ""),
        ("How many passengers can you see?", Kind.OPEN, ""),
        ("How many people stand by the door?", Kind.OPEN, "people stand by the door"),
        ("How many cars go by?", Kind.HOW_OFTEN, "cars go by"),
        ("Does he stay seated throughout the video?", Kind.WHETHER_THROUGHOUT, "he stay seated"),
        ("Does the car never stop?", Kind.WHETHER_NOT, "the car stop"),
        ("Is there no dog?", Kind.WHETHER_NOT, "dog"),
    ],
)
def test_kind_and_topic(question, kind, topic):
    assert read_question(question) == Request(kind, topic)


def test_alternatives_in_the_question():
    assert read_question("Which comes first, waving or sitting?").alternatives == ("waving", "sitting")


def test_a_pronoun_refers_to_the_earlier_turn():
    history = [Answer("Is there a cat?", "Yes.", [])]
    assert read_question("When does it happen?", history) == Request(Kind.WHEN, "a cat")


WORDS = "is did what when how many it that one before after last first happen never or , throughout pass"


@given(st.text(max_size=200) | st.lists(st.sampled_from(WORDS.split()), max_size=8).map(" ".join))
@example("Did it happen before last?")
def test_any_text_is_read(text):
    assert len(read_question(text).topic) <= len(text.lower())


def test_only_a_question_about_the_action_itself_gets_a_caption():
    assert all(
        map(asks_for_action, ["What's happening?", "What does he do next?", "What happens in the clip?"])
    )
    others = ["What kind of animal do you see?", "What is the dog doing?", "What is there when this happens?"]
    assert not any(map(asks_for_action, others))


@pytest.mark.parametrize(
    "text", ["The score is 3:10.", "12:45", "-5 degrees", "9:30 pm", "It opens at 9:30 am."]
)
def test_a_time_read_from_the_picture_stays(text):
    assert wording.without_times(text) == text


def test_choices_are_matched_to_what_was_found():
    whole, found = Span(0, 90), [Span(70, 74), Span(80, 81)]
    assert pick(Kind.HOW_OFTEN, found, whole, ["once", "two times", "3"]) == "two times"
    assert pick(Kind.WHEN, found, whole, ["at the start", "at the end"]) == "at the end"
    assert pick(Kind.WHEN, found, whole, ["0:12", "1:12"]) == "1:12"
    assert pick(Kind.WHETHER, [], whole, ["Yes", "No"]) == "No"
    assert pick(Kind.WHEN, found, whole, ["by day", "by night"]) is None


def test_times_written_by_the_language_model_are_dropped():
    assert (
        wording.without_times("He jumps at 0:03 and rests from 4 seconds to 00:09.") == "He jumps and rests."
    )


@pytest.mark.parametrize(
    ("kind", "found", "choices"),
    [
        (Kind.WHEN, [], ["never", "at the start", "at the end"]),
        (Kind.WHEN, [Span(0, 99)], ["Throughout the video.", "In the middle.", "At the end."]),
        (Kind.HOW_LONG, [Span(0, 8)], ["more than 5 seconds", "less than 5 seconds"]),
        (Kind.HOW_LONG, [Span(0, 90)], ["1 minute 30 seconds", "10 seconds"]),
        (Kind.HOW_OFTEN, [Span(0, 1)] * 12, ["twelve", "ten"]),
    ],
)
def test_the_first_choice_is_the_one_that_fits(kind, found, choices):
    assert pick(kind, found, Span(0, 100), choices) == choices[0]


@pytest.mark.parametrize(
    ("question", "stretch"),
    [
        ("What happens at 0:06?", Span(5, 7)),
        ("What happens in the last 5 seconds?", Span(95, 100)),
        ("What happens between 3 and 8 seconds?", Span(3, 8)),
        ("What happens after 1 minute 30 seconds?", Span(90, 100)),
        ("What happens in the last minute?", Span(40, 100)),
        ("What happens in the first five seconds?", Span(0, 5)),
        ("What happens in the second half?", Span(50, 100)),
        ("What happens between 5 and 10?", Span(5, 10)),
        ("What happens at the end of the video?", Span(75, 100)),
    ],
)
def test_a_question_can_name_its_own_stretch(question, stretch):
    assert named_stretch(question, Span(0, 100)) == ("What happens?", stretch)


@pytest.mark.parametrize("question", ["Who is at the end of the road?", "Who came at 9:30 pm?"])
def test_other_places_and_times_are_no_stretch(question):
    assert named_stretch(question, Span(0, 100)) == (question, Span(0, 100))


def test_before_and_after_put_two_things_in_order():
    assert read_question("Does she wave after he sits?").alternatives == ("he sits", "she wave")
