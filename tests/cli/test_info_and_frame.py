import json
import subprocess
import sys

import numpy as np
import pytest
import typer
from PIL import Image
from typer.testing import CliRunner

from tests.media.samples import counting, number_in
from vqa.cli import frame, info
from vqa.errors import InputError, OutputError


def run(module, *arguments):
    app = typer.Typer()
    app.command()(module.command)
    return CliRunner().invoke(app, [str(argument) for argument in arguments], catch_exceptions=False).stdout


@pytest.fixture
def video(tmp_path):
    return counting(tmp_path / "a.mp4", 50)


def test_info(video):
    assert json.loads(run(info, video, "--json")) == {"duration": 2, "width": 96, "height": 64, "fps": 25}
    assert run(info, video).split() == ["duration", "0:02.000", "size", "96x64", "fps", "25"]


@pytest.mark.parametrize("name", ["f.png", "f.JPG", "f.webp"])
def test_frame_saves_what_is_on_screen(video, tmp_path, name):
    run(frame, video, "0:01.5", "-o", tmp_path / name)
    with Image.open(tmp_path / name) as picture:
        assert number_in(np.asarray(picture)) == 37


def test_frame_refusals_write_nothing(video, tmp_path):
    with pytest.raises(InputError, match="lasts 2 s"):
        run(frame, video, "3", "-o", tmp_path / "f.png")
    with pytest.raises(InputError, match=r"\.png"):
        run(frame, video, "1", "-o", tmp_path / "f.txt")
    with pytest.raises(OutputError, match="the video being read"):
        run(frame, video, "1", "-o", video)
    assert list(tmp_path.iterdir()) == [video]


def test_the_commands_import_nothing_heavy_until_they_run():
    code = "import sys, vqa.cli.info, vqa.cli.frame; print({'av', 'torch'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
