import base64
import io
import json
import threading
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from PIL import Image

from vqa.errors import InputError, ModelError
from vqa.eval.system import Unparsed
from vqa.eval.systems import make_system
from vqa.results import Event, Moment, Timeline

HANG, DROP = object(), object()


class Scripted(BaseHTTPRequestHandler):
    """Each step of the server's script is a model's text, or (status, body, headers)."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append({"path": self.path, "key": self.headers["Authorization"], **body})
        step = self.server.script.pop(0)
        if step is HANG:
            self.server.over.wait(30)
        if step in (HANG, DROP):
            return
        if isinstance(step, str):
            step = 200, json.dumps({"choices": [{"message": {"content": step}}]}), {}
        self.send_response(step[0])
        for header in step[2].items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(step[1].encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(sliding, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Scripted)
    server.requests, server.waits, server.over = [], [], threading.Event()
    monkeypatch.setattr("vqa.eval.systems.client.time.sleep", server.waits.append)
    monkeypatch.delenv("VQA_API_KEY", raising=False)

    def viewer(*script, settings=""):
        server.script = list(script)
        url = f"http://127.0.0.1:{server.server_port}/v1/"
        return make_system(f"{url}:model=big:frames=3:size=64{settings}").open(sliding)

    server.viewer = viewer
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    yield server
    server.over.set()
    server.shutdown()
    server.server_close()


def stamps(request):
    return [part["text"] for part in request["messages"][0]["content"][1:-1:2]]


def test_frames_are_sent_with_their_times(server, monkeypatch):
    monkeypatch.setenv("VQA_API_KEY", "sk-hush\n")
    assert server.viewer("<think>Hm.</think> A square slides.").caption() == "A square slides."
    (request,) = server.requests
    assert (request["path"], request["key"], request["model"]) == (
        "/v1/chat/completions",
        "Bearer sk-hush",
        "big",
    )
    assert stamps(request) == ["Frame from 00:00.0:", "Frame from 00:03.9:", "Frame from 00:07.9:"]
    picture = request["messages"][0]["content"][2]["image_url"]["url"].partition(",")[2]
    assert Image.open(io.BytesIO(base64.b64decode(picture))).size == (64, 48)


def test_another_service_s_key_is_sent_only_when_named(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-hush")
    server.viewer("a").caption()
    server.viewer("a", settings=":key_env=OPENAI_API_KEY").caption()
    assert [request["key"] for request in server.requests] == [None, "Bearer sk-hush"]
    with pytest.raises(InputError, match="not set"):
        server.viewer(settings=":key_env=NO_SUCH_KEY")


def test_find_ranks_a_guess_even_when_it_refuses(server):
    viewer = server.viewer(
        "Yes.", "0:04 to 0:07, 0:01 to 0:02", "No", "0:01-0:02", "No", "Never.", "Yes", "Early on."
    )
    assert viewer.find("it {slides}").accepted == [Moment(4, 7, 1), Moment(1, 2, 0.5)]
    doubted = viewer.find("it spins")
    assert (doubted.ranked, doubted.accepted) == ([Moment(1, 2, 1)], [])
    assert viewer.find("it melts").ranked == []
    with pytest.raises(Unparsed, match="Early on"):
        viewer.find("it rests")


def test_summarize_and_ask(server):
    viewer = server.viewer("00:01 - 00:02: it slides", "A square.", "The answer is (B).")
    assert viewer.summarize() == Timeline("A square.", [Event(1, 2, "it slides")])
    assert viewer.ask("Which way?", ["left", "right"], 1, 2).text == "right"
    assert stamps(server.requests[-1]) == ["Frame from 00:01.0:", "Frame from 00:02.0:"]


def test_passing_faults_are_retried(server):
    limited = (429, "", {"Retry-After": "7"})
    dated = (503, "", {"Retry-After": formatdate(0, usegmt=True)})
    assert server.viewer(limited, dated, (200, "<html>", {}), (200, "{}", {}), DROP, "ok").caption() == "ok"
    assert server.waits == [7, 0, 4, 8, 16]


def test_a_refused_temperature_is_left_out(server):
    assert server.viewer((400, "Unsupported value: 'temperature'", {}), "ok").caption() == "ok"
    assert ["temperature" in request for request in server.requests] == [True, False]


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ([(401, "bad key:\nsk-hush", {})], r"HTTP 401: bad key: \*\*\*$"),
        ([(307, "", {"Location": "/elsewhere"})], "HTTP 307"),
        ([(429, "", {"Retry-After": "86400"})], "run again later"),
        ([(500, "oops", {})] * 2, "HTTP 500: oops"),
    ],
)
def test_a_lasting_fault_is_one_line_without_the_key(server, monkeypatch, script, message):
    monkeypatch.setenv("VQA_API_KEY", "sk-hush")
    with pytest.raises(ModelError, match=message):
        server.viewer(*script, settings=":retries=1").caption()
    assert len(server.requests) == len(script)


def test_a_silent_server_times_out(server):
    with pytest.raises(ModelError, match=r"no reply in 0\.2 s"):
        server.viewer(HANG, settings=":retries=0:timeout=0.2").caption()
