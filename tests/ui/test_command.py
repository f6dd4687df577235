"""`vqa ui` as a user starts it, with the real model."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect

from vqa.runtime.clock import parse_time
from vqa.synth.demo import draw_demo

COMMAND = [sys.executable, "-m", "vqa", "ui", "--port", "0"]


@pytest.fixture
def real_url(browser):
    with subprocess.Popen(COMMAND, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield next(
                word for word in server.stdout.readline().split() if word.startswith("http://127.0.0.1:")
            )
        finally:
            server.terminate()


def test_upload_ask_and_click_a_time(visit, real_url, tmp_path):
    user = visit(real_url)
    user.send(draw_demo(tmp_path / "street.mp4"))
    user("#player video").wait_for()
    user.ask("When does a ball bounce?")
    expect(user(".reply:not(.pending)")).to_be_visible(timeout=600_000)
    link = user(".answer .time").first
    link.click()
    assert user.player("currentTime") == pytest.approx(parse_time(link.inner_text()), abs=0.01)
    assert user.player("currentTime") > 5


@pytest.mark.parametrize(
    ("arguments", "cause"), [(["missing.mp4"], "does not exist"), (["--auth", "coach"], "USER:PASSWORD")]
)
def test_a_refusal_is_one_line(arguments, cause):
    result = subprocess.run([*COMMAND, *arguments], capture_output=True, text=True, timeout=120)
    [line] = result.stderr.splitlines()
    assert (result.returncode, cause in line) == (1, True)
