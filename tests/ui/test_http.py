"""The HTTP API, and what the server refuses."""

import socket
from urllib.parse import urlsplit

import httpx
import pytest
from gradio_client import Client, handle_file
from gradio_client.exceptions import AppError

from vqa import InputError
from vqa.export import answer_json, moments_json, timeline_json
from vqa.media import open_footage
from vqa.ui.server import Server
from vqa.ui.uploads import UPLOAD_LIMIT


def connect(url, **options):
    return Client(url, verbose=False, analytics_enabled=False, **options)


@pytest.fixture(scope="module")
def client(url):
    connected = connect(url)
    yield connected
    connected.close()


def test_the_endpoints_return_what_json_prints(client, model, flashes):
    video, file = model.open(open_footage(flashes)), handle_file(flashes)
    assert set(client.view_api(return_format="dict")["named_endpoints"]) == {"/ask", "/find", "/summarize"}
    assert client.predict(file, "When?", api_name="/ask") == answer_json(video.ask("When?"))
    assert client.predict(file, "Which?", choices=["a", "b"], api_name="/ask")["answer"] == "a"
    assert client.predict(file, api_name="/summarize") == timeline_json(video.summarize())
    found = client.predict(video=file, query="a flash", start=3, api_name="/find")
    assert found == moments_json("a flash", video.find("a flash", start=3))
    assert len(found["moments"]) == 1


def test_bad_arguments_get_a_message(client, flashes, tmp_path):
    (text := tmp_path / "notes.mp4").write_text("not a video")
    with pytest.raises(AppError, match=r"^notes\.mp4 is not a video"):
        client.predict(handle_file(text), api_name="/summarize")
    with pytest.raises(AppError, match="must be an uploaded file"):
        client.predict(str(flashes), api_name="/summarize")
    with pytest.raises(AppError, match="start must be a number"):
        client.predict(handle_file(flashes), start="soon", api_name="/summarize")


def test_no_input_makes_the_server_read_a_path_or_fetch_a_url(url, flashes):
    [uploaded] = httpx.post(f"{url}/gradio_api/upload", files={"files": ("a.mp4", b"a")}).json()
    for path in (str(flashes), f"{url}/favicon.ico", f"{uploaded}/../../../in-use.lock"):
        file = {"path": path, "meta": {"_type": "gradio.FileData"}}
        for route in ("call/ask", "queue/join"):
            reply = httpx.post(f"{url}/gradio_api/{route}", json={"data": [None, [file]], "fn_index": 0})
            assert (reply.status_code, "must be uploaded" in reply.text) == (400, True)


def test_no_file_is_served_by_its_path(url, flashes):
    [uploaded] = httpx.post(f"{url}/gradio_api/upload", files={"files": ("a.mp4", b"a")}).json()
    for path in (uploaded, flashes):
        for route in ("gradio_api/file=", "gradio_api/file/", "static/", "assets/", "files/"):
            assert httpx.get(f"{url}/{route}{path}").status_code in (403, 404)


def test_other_sites_are_refused(url):
    assert httpx.get(url, headers={"Host": f"localhost:{urlsplit(url).port}"}).status_code == 200
    assert httpx.get(url, headers={"Host": "rebound.example"}).status_code == 403
    assert httpx.get(f"{url}/config", headers={"Origin": "http://localhost:1"}).status_code == 403


@pytest.mark.parametrize("request_line", ["PUT /files?name=a.mp4", "POST /gradio_api/upload"])
def test_an_upload_over_the_limit_is_refused_before_it_is_sent(url, request_line):
    with socket.create_connection(("127.0.0.1", urlsplit(url).port)) as connection:
        head = f"{request_line} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {UPLOAD_LIMIT + 1}\r\n\r\n"
        connection.sendall(head.encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_beyond_loopback_needs_a_password(model):
    with pytest.raises(InputError, match="needs --auth"):
        Server(model.models(), host="0.0.0.0")


def test_a_port_in_use_is_named(model, url):
    with pytest.raises(InputError, match=f"port {urlsplit(url).port}"):
        Server(model.models(), port=urlsplit(url).port)


def test_a_password_guards_the_api_and_uploads(serving, model, flashes):
    with serving(model.models(), auth=("coach", "whistle")) as url, httpx.Client(base_url=url) as stranger:
        stranger.get("/")
        assert stranger.put("/files?name=a.mp4", content=b"a").status_code == 401
        assert stranger.post("/gradio_api/call/summarize", json={"data": []}).status_code == 401
        client = connect(url, auth=("coach", "whistle"))
        assert client.predict(handle_file(flashes), api_name="/summarize")["summary"] == "It flashes."
        client.close()


def test_uploads_go_with_the_server_and_so_do_those_of_a_killed_one(serving, model, monkeypatch, tmp_path):
    monkeypatch.setenv("VQA_CACHE_DIR", str(tmp_path))
    (abandoned := tmp_path / "page" / "run-killed").mkdir(parents=True)
    (abandoned / "old.mp4").touch()
    with serving(model.models()) as url, httpx.Client(base_url=url) as visitor:
        visitor.get("/")
        visitor.put("/files", params={"name": "../../a.mp4"}, content=b"a")
        visitor.post("/gradio_api/upload", files={"files": ("b.mp4", b"b")})
        with serving(model.models()):
            assert sorted(path.name for path in tmp_path.rglob("*.mp4")) == ["b.mp4", "sent-a.mp4"]
    assert not list(tmp_path.rglob("*.mp4"))


def test_the_api_works_over_plain_http(url, flashes):
    api = f"{url}/gradio_api"
    [path] = httpx.post(f"{api}/upload", files={"files": ("a.mp4", flashes.read_bytes())}).json()
    call = httpx.post(f"{api}/call/summarize", json={"data": [{"path": path}, None, None]}).json()
    assert (
        '"summary": "It flashes."' in httpx.get(f"{api}/call/summarize/{call['event_id']}", timeout=60).text
    )
