"""The page, in headless Chromium and through its HTTP API. The peak memory is the server's."""

import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import httpx
from gradio_client import Client, handle_file
from playwright.sync_api import Page, sync_playwright

from benchmarks import questions
from benchmarks.bench import Bench
from benchmarks.catalogue import MAIN, SHORT
from benchmarks.memory import PeakMemory

PATIENCE = 180  # Seconds.
TROUBLE = "#status .paused, .problem:not(:empty)"
FLAGS = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]


def run(bench: Bench) -> None:
    command = [sys.executable, "-m", "vqa", "ui", str(bench.path(MAIN)), "--port", "0"]
    with sync_playwright() as playwright:
        # With no Chromium on the path, this is the one from `playwright install chromium`.
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        page = browser.new_page()
        page.set_default_timeout(1000 * PATIENCE)
        start = time.perf_counter()
        with subprocess.Popen([*command, *bench.settings.model_options], stdout=subprocess.PIPE) as server:
            try:
                peak = PeakMemory(server.pid)
                assert server.stdout
                (url,) = re.findall(r"http://\S+", os.fsdecode(server.stdout.readline()))
                _start_up(bench, page, url, start)
                _converse(bench, page)
                browser.close()
                _call_api(bench, url, bench.path(SHORT))
            finally:
                server.terminate()
    for timing in bench.record.timings:
        timing.peak = peak.bytes
    bench.record.save(bench.settings.results)


def _start_up(bench: Bench, page: Page, url: str, start: float) -> None:
    httpx.get(url, timeout=PATIENCE, trust_env=False).raise_for_status()
    _keep_since(bench, start, "from vqa ui to the first response", "")
    page.goto(url, wait_until="commit")
    _wait_for(page, "#question input")
    _keep_since(bench, start, "from vqa ui to the page on screen", "")
    _wait_for(page, "#player video")
    page.fill("#question input", questions.GENERAL)
    page.press("#question input", "Enter")
    _wait_for(page, ".turn .reply:not(.pending)")
    _keep_since(bench, start, "from vqa ui to the first answer", "cold")
    _wait_for(page, "#status .ready")
    _keep_since(bench, start, "from vqa ui to the video encoded", "cold")


def _converse(bench: Bench, page: Page) -> None:
    asked = {
        "general": questions.GENERAL_AGAIN,
        "thing": questions.THING,
        "another thing": questions.THING_AGAIN,
    }
    for turn, (kind, question) in enumerate(asked.items(), start=2):
        reply = f".turn:nth-child({turn}) .reply"
        page.fill("#question input", question)
        start = time.perf_counter()
        page.press("#question input", "Enter")
        _wait_for(page, f"{reply} .answer:not(:empty), {reply}:not(.pending)")
        _keep_since(bench, start, f"first word, {kind}", "warm")
        _wait_for(page, f"{reply}:not(.pending) .evidence *")
        _keep_since(bench, start, f"whole answer, {kind}", "warm")


def _call_api(bench: Bench, url: str, path: Path) -> None:
    client = Client(url, verbose=False, analytics_enabled=False)
    for endpoint, cache, arguments in (
        ("/find", "cold", [questions.QUERY]),
        ("/ask", "warm", [questions.GENERAL]),
        ("/summarize", "warm", []),
    ):
        with bench.timed(f"HTTP {endpoint}", SHORT, cache):
            client.predict(handle_file(path), *arguments, api_name=endpoint)
    client.close()


def _wait_for(page: Page, selector: str) -> None:
    """Playwright's own wait for a selector looks only twice a second."""
    awaited = f"{selector}, {TROUBLE}"
    page.wait_for_function("selector => document.querySelector(selector)", arg=awaited, polling=25)
    if trouble := page.query_selector(TROUBLE):
        sys.exit(f"the page says: {trouble.inner_text()}")


def _keep_since(bench: Bench, start: float, name: str, cache: str) -> None:
    bench.keep(bench.timing(name, MAIN, cache).model_copy(update={"seconds": time.perf_counter() - start}))
