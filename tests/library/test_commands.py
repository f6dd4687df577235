"""`vqa index`, `search`, `cache forget`, and `summarize` on several files."""

import json

import pytest

QUERY = "a square slides left"


@pytest.fixture(autouse=True)
def beside_the_folder(monkeypatch, model, folder):
    monkeypatch.setattr("vqa.api.load", lambda *_: model)
    monkeypatch.chdir(folder.parent)


def test_index_search_and_forget(run):
    code, out, _ = run("index", "footage", "--dry-run")
    assert code == 0 and "4 videos" in out and "not indexed yet" in run("search", "footage", QUERY)[2]
    code, out, err = run("index", "footage", "--name-pattern", "%Y%m%d_%H%M%S")
    assert (code, out) == (0, "3 encoded.\n") and err.index("Expect") < err.index("broken.mp4")

    _, out, _ = run("search", "footage", QUERY, "--min-score", 0, "--until", "2025-03-01", "--json")
    found = json.loads(out)
    assert {hit["recorded"][:16] for hit in found["moments"]} == {"2025-03-01T18:00"}
    assert {"video", "start", "end", "score"} < found["moments"][0].keys() and len(found["not_searched"]) == 2

    assert len(json.loads(run("cache", "--json")[1])["indexed"]) == 1
    assert json.loads(run("cache", "forget", "footage", "--json")[1])["indexed_bytes"] == 0


def test_summarize_goes_on_past_a_file_that_it_cannot_read(run, tmp_path):
    videos = ["footage/undated.mp4", "footage/broken.mp4", "footage/door_20250301_180000.mp4"]
    code, out, err = run("summarize", *videos, "--json", "-o", "timelines", "--format", "vtt")
    assert code == 1 and "broken.mp4" in err
    assert [json.loads(line)["video"][8:] for line in out.splitlines()] == [name[8:] for name in videos[::2]]
    assert (tmp_path / "timelines" / "undated.vtt").read_text().startswith("WEBVTT")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["index", "nowhere"], "nowhere"),
        (["index", "footage", "--name-pattern", "%Y"], "date and the hour"),
        (["search", "footage", QUERY, "--since", "yesterday"], "not a clock time"),
        (["search", "footage", QUERY, "-o", "report.pdf"], ".html or .csv"),
        (["cache", "forget"], "vqa cache forget DIR"),
        (["cache", "forget", "footage"], "not an indexed folder"),
        (["summarize", "a.mp4", "b.mp4", "--format", "srt"], "name a folder"),
        (["summarize", "a.mp4", "b.mp4", "-o", "both.srt"], "is a folder"),
        (["summarize", "a.mp4", "yard/A.mov", "-o", "timelines"], "one file"),
    ],
)
def test_a_refusal_is_one_line(run, arguments, cause):
    code, out, err = run(*arguments)
    assert (code, out) == (1, "") and len(err.splitlines()) == 1 and cause in err
