import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the sample videos and labels in ../shared")
    return SHARED


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Keep tests out of the user's own feature cache."""
    os.environ["VQA_CACHE_DIR"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def demo_clip(tmp_path_factory):
    from vqa.synth.demo import draw_demo

    return draw_demo(tmp_path_factory.mktemp("demo") / "demo.mp4")


@pytest.fixture(scope="session")
def demo(demo_clip):
    """The drawn clip, opened with the real models."""
    import vqa

    return vqa.open(demo_clip)


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """Tiny random models, a few labelled clips, and an adapter trained on them."""
    from tests.tiny import build

    return build(tmp_path_factory.mktemp("tiny"))


@pytest.fixture
def run(monkeypatch, capsys):
    """Run a command in this process, and return its exit status, output and errors."""
    from vqa.cli.main import main

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["vqa", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code or 0, *capsys.readouterr()

    return run
