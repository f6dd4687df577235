import shutil
import threading
from contextlib import ExitStack, contextmanager

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.ui.stand_in import StandIn
from tests.ui.visit import Visit
from vqa.media.write import write_video
from vqa.ui.server import Server

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="package", autouse=True)
def private_data(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VQA_DATA_DIR", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(scope="package")
def flashes(tmp_path_factory):
    """Six dark seconds, with flashes from 1 to 2 s and from 4 to 5 s."""
    path = tmp_path_factory.mktemp("clips") / "flashes.mp4"
    write_video(path, (np.full((90, 160, 3), 255 * (n // 10 in (1, 4)), np.uint8) for n in range(60)), 10)
    return path


@pytest.fixture(scope="package")
def serving():
    @contextmanager
    def serve(models, **options):
        with pytest.MonkeyPatch.context() as patch:
            # Gradio has one upload folder a process, which the longer-lived server needs back.
            patch.setenv("GRADIO_TEMP_DIR", "")
            server = Server(models, port=0, **options)
            thread = threading.Thread(target=server.run, daemon=True)
            thread.start()
            try:
                yield server.url
            finally:
                server.stop()
                thread.join()

    return serve


@pytest.fixture(scope="package")
def stand_in():
    return StandIn()


@pytest.fixture
def model(stand_in):
    yield stand_in
    stand_in.encoding.release()
    stand_in.writing.release()
    stand_in.plain_reply = None


@pytest.fixture(scope="package")
def url(serving, stand_in):
    with serving(stand_in.models()) as address:
        yield address


@pytest.fixture(scope="package")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on PATH")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture
def visit(browser):
    """Open the page as a new visitor. No visit may ask for another host, or meet a script error."""
    visits = []
    with ExitStack() as contexts:

        def begin(url, **options):
            context = contexts.enter_context(browser.new_context(**options))
            context.set_default_timeout(60_000)
            visits.append(Visit(context.new_page(), url))
            return visits[-1]

        yield begin
    assert [fault for visit in visits for fault in visit.faults] == []
