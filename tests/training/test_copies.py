import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.clips import FPS, passes
from vqa import Span
from vqa.features.plan import make_plan
from vqa.media import open_footage
from vqa.training.copies import KINDS, Copier

FRAMES = passes(2, [(0, 2, "down")], side=28)[0]


@settings(max_examples=6, deadline=None, derandomize=True)
@given(st.text(max_size=4))
def test_a_copy_moves_as_its_label_says(seed):
    footage = open_footage(FRAMES, np.arange(len(FRAMES)) / FPS)
    backdrop = np.full((128, 128, 3), 250, np.uint8)
    copier = Copier(footage, Span(0, 2), "a square sits down", 128, lambda: backdrop)
    ways = {"a square sits down": "down", "a square stands up": "up"}
    labels = set()
    for truth, draw in (copier.plan(seed, number) for number in range(len(KINDS))):
        labels.add(truth.label)
        if truth.label:
            copy = draw()
            whole = Span(0, copy.info.duration)
            drop = sum(window.movement.heading[1] for window in make_plan(copy, whole, 8).windows(whole))
            assert truth.camera or truth.pace == "fast" or ways[truth.label] == ("down" if drop > 0 else "up")
    assert labels == {None, *ways}


@settings(max_examples=4, deadline=None, derandomize=True)
@given(st.text(max_size=4), st.sampled_from(["a person walks", "a person runs"]))
def test_someone_who_travels_also_crosses_the_picture(seed, label):
    footage = open_footage(FRAMES, np.arange(len(FRAMES)) / FPS)
    truth, draw = Copier(footage, Span(0, 2), label, 128, None).plans(seed, 2)["crossing 0"]
    copy = draw()
    whole = Span(0, copy.info.duration)
    across = sum(window.movement.heading[0] for window in make_plan(copy, whole, 8).windows(whole))
    assert (truth.label, truth.direction) == (label, "right" if across > 0 else "left")
    assert len(Copier(footage, Span(0, 2), "a person jumps", 128, None).plans(seed, 2)) == 2
