from unittest.mock import create_autospec

import pytest

from vqa import api
from vqa.curve import Curve
from vqa.eval.systems import make_system
from vqa.results import Moment


@pytest.fixture
def load(monkeypatch):
    model, video = create_autospec(api.Model, instance=True), create_autospec(api.Video, instance=True)
    model.threshold, model.open.return_value, model.describe.return_value = 0.5, video, {"adapter": "abc"}
    scores = [0.0, 0.9, 0.0, 0.0, 0.0, 0.3, 0.0]
    video.score.return_value = Curve(
        "it", [Moment(at, at + 1, score) for at, score in enumerate(scores)], 0.5
    )
    monkeypatch.setattr(api, "load", create_autospec(api.load, return_value=model))
    return api.load


@pytest.mark.parametrize(
    ("spec", "min_score", "starts"), [("hybrid", 0.5, [1]), ("hybrid:min_score=0.2", 0.2, [1, 5])]
)
def test_every_candidate_is_ranked_and_the_threshold_decides_which_are_accepted(
    load, spec, min_score, starts
):
    system = make_system(spec)
    found = system.open("a.mp4").find("it")
    assert [moment.start for moment in found.ranked][:2] == [1, 5]
    assert [moment.start for moment in found.accepted] == starts
    assert system.describe() == {"adapter": "abc", "min_score": min_score}


def test_no_motion_loads_its_own_adapter_once_and_passes_questions_on(load):
    system = make_system("no-motion:device=cpu")
    system.open("a.mp4")
    viewer = system.open("b.mp4")
    viewer.ask("Which?", ["a", "b"], 1, 2)
    load.assert_called_once_with(adapter="no-motion", device="cpu", model=None, encoder=None)
    viewer.video.ask.assert_called_once_with("Which?", choices=["a", "b"], start=1, end=2)
