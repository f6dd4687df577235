"""The task commands with the real models, in this process so that they load once."""

import json
import signal
import subprocess
import sys
from functools import partial
from importlib.metadata import version

import pytest

import vqa
from tests.clips import FPS, passes
from vqa.media import open_footage
from vqa.media.write import write_video


def test_ask_prints_a_line_per_question_and_reads_them_back_as_history(run, demo_clip, tmp_path):
    code, out, _ = run("ask", demo_clip, "Is there an elephant?", "Does a car drive past?", "--json")
    first, second = map(json.loads, out.splitlines())
    assert code == 0 and first == {"question": "Is there an elephant?", "answer": "No.", "evidence": []}
    (tmp_path / "turns.jsonl").write_text(out)
    _, out, _ = run("ask", demo_clip, "When?", "--history", tmp_path / "turns.jsonl", "--json")
    assert json.loads(out)["evidence"] == second["evidence"] != []


def test_find_saves_padded_clips(run, demo_clip, tmp_path):
    _, out, _ = run("find", demo_clip, "a red car drives past", "--json", "--clips", tmp_path, "--pad", 0.5)
    (moment,), (clip,) = json.loads(out)["moments"], tmp_path.iterdir()
    assert open_footage(clip).info.duration == pytest.approx(moment["end"] - moment["start"] + 1, abs=0.15)


def test_summarize_writes_the_format_of_the_extension(run, demo_clip, tmp_path):
    _, out, err = run("summarize", demo_clip, "--end", "0:06", "-o", tmp_path / "out.vtt", "--json")
    subtitles = (tmp_path / "out.vtt").read_text()
    assert subtitles.startswith("WEBVTT") and json.loads(out)["events"][0]["text"] in subtitles
    assert f"Saved {tmp_path / 'out.vtt'}" in err


def test_demo_runs_every_task_and_fills_the_cache(run):
    code, out, _ = run("demo")
    assert code == 0 and all(word in out for word in ("Summarize", "score", "evidence", "car"))
    assert json.loads(run("cache", "--json")[1])["bytes"] > 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["summarize", "--format", "xml"], "choose from"),
        (["summarize", "--format", "text", "-o", "{video}"], "being read"),
        (["caption", "--start", "soon"], "not a time"),
        (["caption", "--start", "9:00"], "demo.mp4"),
        (["ask", "Why?", "--history", "{video}"], "JSON lines"),
        (["find", "a car", "--adapter", "nowhere"], "not an adapter"),
    ],
)
def test_a_refusal_is_one_line(run, demo_clip, arguments, cause):
    code, out, err = run(arguments[0], demo_clip, *(text.format(video=demo_clip) for text in arguments[1:]))
    assert (code, out) == (1, "") and len(err.splitlines()) == 1 and cause in err


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_progress_shows_time_left_and_ctrl_c_exits_cleanly(tmp_path):
    write_video(tmp_path / "long.mp4", passes(240, [(at, at + 2, "left") for at in range(0, 240, 3)])[0], FPS)
    command = [sys.executable, "-m", "vqa", "summarize", tmp_path / "long.mp4"]
    # A shell starts its background jobs with Ctrl-C ignored, and children inherit that.
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    process = subprocess.Popen(
        command, stderr=subprocess.PIPE, stdout=subprocess.PIPE, text=True, preexec_fn=listen
    )
    first = process.stderr.readline()
    process.send_signal(signal.SIGINT)
    out, err = process.communicate(timeout=60)
    assert "left" in first and (process.returncode, out) == (130, "") and "Traceback" not in err


def test_the_version_is_shown(run):
    assert run("--version") == (0, f"motion-vqa {version('motion-vqa')}\n", "")


def test_help_and_import_leave_torch_alone():
    script = "import sys, vqa, vqa.cli.main; print(sorted({'torch', 'av', 'gradio'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
    assert issubclass(vqa.VideoError, vqa.VqaError)
