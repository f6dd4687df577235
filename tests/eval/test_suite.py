from collections import Counter, defaultdict
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vqa.errors import InputError
from vqa.eval.suite import draw_suite
from vqa.eval.systems import make_system
from vqa.labels import read_labels
from vqa.media import open_footage
from vqa.synth.suite import FPS, FRAMES, PAIR_MAKERS


@pytest.fixture(scope="module")
def labels(tmp_path_factory):
    return draw_suite("motion", tmp_path_factory.mktemp("suite"), 3)


@given(st.sampled_from(list(PAIR_MAKERS)), st.integers(), st.integers(0, 3))
def test_a_pair_holds_the_same_stills_in_another_order(kind, seed, variant):
    first, second = PAIR_MAKERS[kind](Random(seed), variant).takes
    assert len(first.stills) == len(second.stills) == FRAMES
    assert Counter(frozenset(s.items()) for s in first.stills) == Counter(
        frozenset(s.items()) for s in second.stills
    )
    assert first.stills != second.stills
    assert first.answer != second.answer
    assert all(0 < event.start < event.end < FRAMES / FPS for event in first.events + second.events)


def test_blind_is_exactly_at_chance_on_every_kind(labels):
    right = defaultdict(list)
    for video in read_labels(labels):
        (asked,) = video.questions
        answer = make_system("blind").open(video.video).ask(asked.question, asked.choices, None, None)
        right[asked.type].append(answer.text == asked.answer)
    assert {kind: (sum(marks), len(marks)) for kind, marks in right.items()} == dict.fromkeys(
        PAIR_MAKERS, (4, 8)
    )


def test_pairs_are_groups_and_the_name_says_synthetic(labels):
    assert set(Counter(video.group for video in read_labels(labels)).values()) == {2}
    assert "synthetic" in labels.name


def test_the_labelled_events_are_where_the_pixels_change(labels):
    for video in read_labels(labels)[::3]:
        seen = make_system("changes").open(video.video).summarize().events
        assert len(seen) == len(video.events), video.name
        for found, true in zip(seen, video.events, strict=True):
            assert (found.start, found.end) == pytest.approx((true.start, true.end), abs=0.25), video.name


def test_directions_are_as_labelled(labels):
    moves = {"to the right": (0, 1), "to the left": (0, -1), "down": (1, 0), "up": (-1, 0)}
    for video in read_labels(labels):
        if video.questions[0].type == "direction":
            frames = open_footage(video.video).frames_at([0, 5.9])
            first, last = (np.argwhere(np.ptp(frame.pixels, axis=2) > 90).mean(axis=0) for frame in frames)
            assert tuple(np.sign(np.round((last - first) / 20))) == moves[video.questions[0].answer]


def test_a_seed_draws_the_same_bytes_again(labels, tmp_path):
    again = draw_suite("motion", tmp_path, 3)
    assert again.read_bytes() == labels.read_bytes()
    for first, second in zip(read_labels(labels), read_labels(again), strict=True):
        assert first.video.read_bytes() == second.video.read_bytes()


def test_an_unknown_suite_lists_the_right_ones(tmp_path):
    with pytest.raises(InputError, match="choose from motion"):
        draw_suite("moton", tmp_path, 0)
