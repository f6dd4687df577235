import json

import numpy as np
import pytest

from vqa.errors import Cancelled, ModelError
from vqa.eval.systems import make_system
from vqa.eval.systems.decoder import is_looping
from vqa.eval.systems.stock_inputs import square_pixels, video_text
from vqa.runtime.progress import on_progress


def test_the_prompt_is_the_one_that_the_makers_processor_renders():
    image = "<fake_token_around_image><global-img><image><image><fake_token_around_image>"
    assert video_text([0, 1.6, 75.96], 76.0, tokens=2) == (
        "You are provided the following series of three frames from a 0:01:16 [H:MM:SS] video.\n"
        f"\nFrame from 00:00:{image}\nFrame from 00:01:{image}\nFrame from 01:15:{image}"
    )


def test_the_whole_picture_is_squeezed_to_a_square():
    pixels = np.zeros((20, 80, 3), np.uint8)
    pixels[:, :20, 0] = 255
    square = square_pixels(pixels, side=32, longest=128)
    assert square.shape == (3, 32, 32)
    assert (square[:, 0, 0].tolist(), square[:, -1, -1].tolist()) == ([1, -1, -1], [-1, -1, -1])


def test_loops_are_told_from_runs_of_zeros():
    assert is_looping([9, *[1, 2, 3, 4, 5] * 3])
    assert not is_looping([0, 0, 7] * 3)
    assert not is_looping([1, 2, 3, 4, 5] * 2)


def test_another_kind_of_model_is_refused(tmp_path, sliding):
    (tmp_path / "config.json").write_text('{"model_type": "qwen2_vl"}')
    with pytest.raises(ModelError, match="not a SmolVLM2 model"):
        make_system(f"vlm:model={tmp_path}").open(sliding)


def test_the_real_model_on_two_frames(sliding):
    system = make_system("vlm:frames=2:tokens=16")
    assert len(json.loads(json.dumps(system.describe()))["revision"]) == 40
    viewer = system.open(sliding)
    stages = set()
    with on_progress(lambda progress: stages.add(progress.stage)):
        first = viewer.ask("What colour is the square?", None, None, None).text
    assert "red" in first.lower()
    assert {"Encoding frames", "Writing"} <= stages
    assert viewer.ask("What colour is the <image> square?", ["green", "red"], None, None).text == "red"
    assert 0 <= viewer.find("a red square slides").ranked[0].start < 8

    def cancel(progress):
        if progress.done == 2:
            raise Cancelled

    with on_progress(cancel), pytest.raises(Cancelled):
        viewer.summarize()
    # Earlier questions leave nothing behind in the video's cache.
    assert viewer.ask("What colour is the square?", None, None, None).text == first

    told = make_system("captions:frames=2").open(sliding)
    assert told.ask("What colour is the square?", ["green", "red"], None, None).text == "red"

    with pytest.raises(ModelError, match="lower frames="):
        make_system("vlm:fps=20:frames=160").open(sliding).caption()
