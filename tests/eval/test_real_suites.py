from collections import Counter, defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.clips import FPS, WAYS, passes
from vqa.errors import InputError, LabelsError, VideoError
from vqa.eval import evaluate
from vqa.eval.suite import with_suite
from vqa.eval.suites import wording, write_naming, write_pairs, write_spliced
from vqa.labels import LabelledEvent, LabelledVideo, Question, read_labels
from vqa.media import open_footage
from vqa.media.write import write_video


def clips_in(folder):
    videos = []
    for number, way in enumerate([*WAYS] * 2):
        seconds, path = 1 + number / 8, folder / f"{number}.mp4"
        write_video(path, passes(seconds, [(0, seconds, way)])[0], FPS)
        question = Question("Which way does the square move?", way, list(WAYS))
        event = LabelledEvent(0, seconds, f"it slides {way}")
        videos.append(LabelledVideo(path, events=[event], questions=[question]))
    return videos


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    return clips_in(tmp_path_factory.mktemp("clips"))


@pytest.fixture(scope="module")
def pairs(clips, tmp_path_factory):
    path = tmp_path_factory.mktemp("pairs") / "pairs.jsonl"
    write_pairs(clips, path)
    return path


def of_kind(pairs, kind):
    found = [(v.video, v.questions[0]) for v in read_labels(pairs) if kind in v.questions[0].type]
    assert found
    return found


def shift(video, start, end):
    """Return how far the bright square goes between two times: (right, down)."""
    frames = open_footage(video).frames_at([start, end])
    first, last = (np.argwhere(frame.pixels.mean(axis=2) > 130).mean(axis=0) for frame in frames)
    return (last - first)[::-1]


def way_seen(video, start, end):
    return max(WAYS, key=lambda way: shift(video, start, end) @ WAYS[way])


def test_each_direction_is_the_one_that_the_pixels_show(pairs):
    for video, question in of_kind(pairs, "direction"):
        seen = way_seen(video, 0.1, 0.9)
        assert question.answer in [names[seen] for names in wording.DIRECTION_ANSWERS]
        assert "the square" in question.question


def test_each_order_is_the_one_that_the_pixels_show(pairs):
    for video, question in of_kind(pairs, "order"):
        end = open_footage(video).info.duration
        one, other = (f"it slides {way_seen(video, at, at + 0.7)}" for at in (0.1, end - 0.8))
        assert question.answer == dict(wording.ORDER)[question.question].format(one=one, other=other)


def test_the_fast_copy_moves_four_times_as_far(pairs):
    reach = defaultdict(list)
    for video, question in of_kind(pairs, "speed"):
        is_fast = question.answer in [quickly for *_, quickly in wording.SPEED]
        reach[is_fast].append(np.abs(shift(video, 0, 0.4)).max())
    assert np.divide(reach[True], reach[False]).mean() == pytest.approx(4, rel=0.2)


def test_nothing_but_the_pictures_tells_a_pair_apart(pairs, tmp_path):
    looks = Counter(
        (v.group, v.questions[0].question, *v.questions[0].choices, open_footage(v.video).info)
        for v in read_labels(pairs)
    )
    assert set(looks.values()) == {2}
    results = evaluate(pairs, "blind", output=tmp_path)
    for kind in ("direction", "order", "speed"):
        assert results.figure("blind", f"choice accuracy: {kind}").value == 50


def test_the_same_clips_elsewhere_give_the_same_names_and_questions(pairs, tmp_path):
    write_pairs(clips_in(tmp_path), tmp_path / "pairs.jsonl")
    assert (tmp_path / "pairs.jsonl").read_text() == pairs.read_text()


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Which way does the man on the left go?", "up"),
        ("Which way does he go first?", "left"),
        ("Which way does he go?", "left, then right"),
        ("Which hand does he raise?", "left"),
    ],
)
def test_a_question_that_an_edit_might_not_turn_round_is_left_out(clips, tmp_path, question, answer):
    with pytest.raises(LabelsError, match="needs direction questions or events"):
        write_pairs([LabelledVideo(clips[0].video, questions=[Question(question, answer)])], tmp_path / "p")


def test_two_questions_about_one_stretch_share_its_videos(clips, tmp_path):
    questions = [Question(f"Which way does the {thing} go?", "up") for thing in ("square", "pattern")]
    write_pairs([LabelledVideo(clips[2].video, questions=questions)], tmp_path / "pairs.jsonl")
    assert [len(video.questions) for video in read_labels(tmp_path / "pairs.jsonl")] == [2, 2]


def test_spliced_events_are_where_their_clips_are_and_absent_ones_are_nowhere(clips, tmp_path):
    write_spliced(clips, tmp_path / "spliced.jsonl")
    videos = read_labels(tmp_path / "spliced.jsonl")
    assert [(len(video.events), len(video.absent)) for video in videos] == [(3, 1)] * 2
    for video in videos:
        assert video.events[-1].end == pytest.approx(open_footage(video.video).info.duration)
        for event in video.events:
            assert event.label == f"it slides {way_seen(video.video, event.start, event.end - 0.02)}"


@given(st.lists(st.integers(0, 40), min_size=2, max_size=60), st.integers(0, 99), st.integers(1, 70))
def test_naming_offers_the_true_label_among_the_others(tmp_path_factory, numbers, seed, most):
    folder = tmp_path_factory.getbasetemp()
    labels = [f"action {number}" for number in [*numbers, 41]]
    videos = [
        LabelledVideo(folder / f"{at}.mp4", events=[LabelledEvent(0, 1, label)])
        for at, label in enumerate(labels)
    ]
    write_naming(videos, folder / "naming.jsonl", seed, most)
    asked = read_labels(folder / "naming.jsonl")
    assert len(asked) == min(most, len(videos))
    for video in asked:
        (question,) = video.questions
        assert question.answer == labels[int(video.video.stem)]
        assert len(set(question.choices) & set(labels)) == min(26, len(set(labels)))


def test_a_suite_takes_the_place_of_its_source_and_says_what_it_is(clips, tmp_path):
    assert list(with_suite("spliced", {"a/test.jsonl": clips}, tmp_path)) == ["a/test.jsonl (spliced)"]


def test_what_cannot_make_a_suite_is_named(clips, tmp_path):
    with pytest.raises(InputError, match="choose from motion, pairs, naming, spliced"):
        with_suite("pears", {}, tmp_path)
    with pytest.raises(InputError, match="name a labels file"):
        with_suite("pairs", {}, tmp_path)
    with pytest.raises(LabelsError, match=r"one\.jsonl: the naming suite needs"):
        with_suite("naming", {"one.jsonl": clips[:1]}, tmp_path)
    gone = LabelledVideo(tmp_path / "gone.mp4", events=clips[0].events)
    with pytest.raises(VideoError, match=r"gone\.mp4"):
        with_suite("pairs", {"one.jsonl": [gone]}, tmp_path)
