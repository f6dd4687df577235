import shutil
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from tests.clips import FPS, passes
from vqa.encoders.protocol import Encoded
from vqa.encoders.sampling import Sampling
from vqa.errors import InputError
from vqa.eval.systems import make_system
from vqa.eval.systems.spoiled import CONTROLS
from vqa.features.store import FeatureStore
from vqa.features.video import VideoFeatures
from vqa.media import open_footage
from vqa.media.write import write_video
from vqa.results import Span
from vqa.runtime.devices import pick


def column_of_the_square(windows):
    """Encode a window as where its brightest column is in each frame."""
    places = [frames.sum(axis=(1, 3)).argmax(axis=1).astype(np.float32) for frames in windows]
    return [Encoded(place, np.ones(2, np.float32)) for place in places]


ENCODERS = SimpleNamespace(
    compute=pick("cpu"), motion=SimpleNamespace(encode=column_of_the_square), motion_name="columns"
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("controls")
    for name, moves in {"right": [(2, 4, "right")], "down": [(2, 4, "down")], "empty": []}.items():
        write_video(folder / f"{name}.mp4", passes(6, moves)[0], FPS)
    shutil.copyfile(folder / "right.mp4", folder / "copy.mp4")
    (folder / "broken.mp4").write_text("not a video")
    return folder


def seen(video, control=None):
    features = CONTROLS.get(control, VideoFeatures)(open_footage(video), ENCODERS, Sampling(), FeatureStore())
    windows = features.windows(Span(0, 6))
    return windows, features.motion(windows)


def moving(video, control=None):
    [(window, encoded)] = [pair for pair in zip(*seen(video, control), strict=True) if pair[1]]
    return window.movement, encoded


@pytest.mark.parametrize("control", CONTROLS)
def test_a_control_shares_no_gathered_evidence_with_the_true_features(folder, control):
    def gathered(kind, value):
        features = kind(open_footage(folder / "right.mp4"), ENCODERS, Sampling(), FeatureStore())
        return features.gathered(control, features.windows(Span(0, 6)), lambda: np.array([value])).item()

    kinds = [CONTROLS[control], VideoFeatures, CONTROLS[control]]
    assert [gathered(kind, value) for value, kind in enumerate(kinds)] == [0, 1, 2]


@pytest.mark.parametrize("control", CONTROLS)
def test_windows_stillness_and_keyframes_are_kept(folder, control):
    def outline(windows, motion):
        kept = [(replace(w, movement=None), w.movement.still) for w in windows]
        return kept, [encoded is None for encoded in motion]

    assert outline(*seen(folder / "right.mp4", control)) == outline(*seen(folder / "right.mp4"))


def test_zeroed_says_nothing(folder):
    movement, encoded = moving(folder / "right.mp4", "zeroed")
    assert (movement.speed, movement.sweep, movement.camera) == (0, (0, 0, 0, 0), (0, 0))
    assert (encoded.vector.tolist(), encoded.classes.tolist()) == ([0] * Sampling().motion_frames, [0, 0])


def test_reversed_runs_backwards_and_shares_no_cache_entry_with_the_truth(folder):
    backward, backward_encoded = moving(folder / "right.mp4", "reversed")
    forward, forward_encoded = moving(folder / "right.mp4")
    assert (forward.direction, backward.direction, backward.speed) == ("right", "left", forward.speed)
    assert forward_encoded.vector[1] < forward_encoded.vector[-2]
    assert backward_encoded.vector.tolist() == forward_encoded.vector.tolist()[::-1]


def test_other_borrows_from_a_video_that_moves_and_is_no_copy(folder):
    borrowed, borrowed_encoded = moving(folder / "right.mp4", "other")
    lent, lent_encoded = moving(folder / "down.mp4")
    assert (borrowed.sweep, borrowed.speed) == (lent.sweep, lent.speed)
    assert borrowed_encoded.vector.tolist() == lent_encoded.vector.tolist()


def test_other_refuses_a_video_that_is_alone(folder, tmp_path):
    with pytest.raises(InputError, match="needs another video"):
        seen(shutil.copy(folder / "right.mp4", tmp_path), "other")


def test_a_wrong_control_or_one_without_motion_is_refused():
    with pytest.raises(InputError, match="'zeroed', 'other' or 'reversed'"):
        make_system("hybrid:motion=off")
    with pytest.raises(InputError, match="keyframes alone"):
        make_system("no-motion:motion=zeroed").describe()


def test_the_real_model_gives_the_opposite_direction_when_its_motion_is_reversed(folder):
    system = make_system("hybrid:motion=reversed")
    answer = system.open(folder / "right.mp4").ask("Which way does it move?", ["right", "left"], 2, 4)
    assert answer.text == "left"
    assert system.describe()["control"] == "reversed"
