"""Running systems: resuming, failing, comparing and reporting."""

import json

import numpy as np
import pytest
import typer
from typer.testing import CliRunner

from vqa.cli.eval import command
from vqa.errors import Cancelled, InputError, LabelsError, ModelError, VideoError
from vqa.eval import Found, Unparsed, evaluate
from vqa.media.write import write_video
from vqa.results import Moment

VIDEOS = 6
QUERY = "<script>alert(1)</script>"


class Finder:
    """Video n is labelled from 0 to 1 s. This finds from 0 to `reach` + n / 10, and does no other task."""

    def __init__(self, name="mine", reach=0.3, trouble=None):
        self.name, self.reach, self.trouble, self.opened = name, reach, trouble or {}, []

    def describe(self):
        return {"reach": self.reach}

    def open(self, video):
        self.opened.append(int(video.stem))
        return self

    def find(self, query):
        if self.opened[-1] in self.trouble:
            raise self.trouble[self.opened[-1]]
        moments = [Moment(0, np.float32(self.reach + self.opened[-1] / 10), 0.9)]
        return Found(moments, moments)


def draw(path, shade=0):
    write_video(path, [np.full((32, 32, 3), shade, np.uint8)] * 10, 5)


@pytest.fixture
def labels(tmp_path):
    for number in range(VIDEOS):
        draw(tmp_path / f"{number}.mp4")
    path = tmp_path / "labels.csv"
    path.write_text("video,label,start,end\n" + "".join(f"{n}.mp4,{QUERY},0,1\n" for n in range(VIDEOS)))
    return path


@pytest.fixture
def output(tmp_path):
    return tmp_path / "out"


def test_a_paired_interval_sees_a_steady_gap_that_separate_intervals_hide(labels, output):
    results = evaluate(labels, [Finder("a", 0.35), Finder("b", 0.3)], output=output)
    a, b = results.figure("a", "mIoU"), results.figure("b", "mIoU")
    assert (a.value, a.n, a.videos) == (pytest.approx(60), VIDEOS, VIDEOS)
    assert a.interval[0] < b.value < a.value < b.interval[1]
    [gap] = results.sets[0].rows[0].differences
    assert gap.interval == pytest.approx((5, 5), abs=0.001)
    assert gap.is_clear
    few = evaluate(labels, [Finder("a", 0.35), Finder("b", 0.3)], output=output, limit=3)
    assert not few.sets[0].rows[0].differences[0].is_clear
    assert "a gives no timelines." in results.sets[0].notes


def test_a_killed_run_resumes_to_the_same_figures(labels, output, tmp_path):
    with pytest.raises(Cancelled):
        evaluate(labels, Finder(trouble={3: Cancelled()}), output=output)
    with (output / "predictions/mine.jsonl").open("a") as file:
        file.write('{"video": "half a li')
    resumed = Finder()
    results = evaluate(labels, resumed, output=output)
    assert resumed.opened == [3, 4, 5]
    assert results.sets == evaluate(labels, Finder(), output=tmp_path / "fresh").sets


def test_only_a_new_system_or_a_replaced_video_is_run(labels, output):
    evaluate(labels, Finder(), output=output)
    draw(labels.parent / "2.mp4", shade=200)
    old, new = Finder(), Finder("new")
    evaluate(labels, [old, new], output=output)
    assert (old.opened, len(new.opened)) == ([2], VIDEOS)


def test_changed_settings_are_refused_before_any_system_runs(labels, output):
    evaluate(labels, Finder(), output=output)
    first = Finder("first")
    with pytest.raises(InputError, match=r"reach was 0\.3, and is 0\.4"):
        evaluate(labels, [first, Finder(reach=0.4)], output=output)
    assert first.opened == []


def test_failures_score_zero_and_only_errors_are_retried(labels, output):
    results = evaluate(labels, Finder(trouble={0: Unparsed("erm"), 1: VideoError("broke")}), output=output)
    assert results.figure("mine", "mIoU").value == pytest.approx((50 + 60 + 70 + 80) / VIDEOS)
    [coverage] = results.sets[0].coverage
    assert (coverage.requests, coverage.unparsed, coverage.first_failure) == (VIDEOS, 1, "1.mp4: broke")
    again = Finder()
    evaluate(labels, again, output=output)
    assert again.opened == [1]


def test_times_that_are_no_numbers_count_as_unparsed(labels, output):
    assert evaluate(labels, Finder(reach=float("inf")), output=output).sets[0].coverage[0].unparsed == VIDEOS


def test_a_model_that_never_answers_stops_the_run(labels, output):
    with pytest.raises(ModelError, match="unreachable"):
        evaluate(
            labels, Finder(trouble=dict.fromkeys(range(VIDEOS), ModelError("unreachable"))), output=output
        )


def test_missing_and_unreadable_videos_are_counted(labels, output):
    (labels.parent / "0.mp4").unlink()
    (labels.parent / "1.mp4").write_text("no video")
    [scores] = evaluate(labels, Finder(), output=output).sets
    assert (scores.videos, len(scores.missing)) == (VIDEOS - 2, 2)
    assert "not scored: 2" in (output / "results.md").read_text(encoding="utf-8")
    output.joinpath("empty").mkdir()
    with pytest.raises(LabelsError, match="--videos"):
        evaluate(labels, Finder(), output=output, videos=output / "empty")


def test_a_larger_sample_keeps_the_smaller_one(labels, output):
    small, large = Finder(), Finder()
    evaluate(labels, small, output=output, limit=2, seed=3)
    evaluate(labels, large, output=output, limit=5, seed=3)
    assert (len(small.opened), len(large.opened)) == (2, 3)


def test_sets_are_reported_apart_and_pooled_and_clip_filling_labels_are_flagged(labels, output):
    filling = labels.with_name("filling.csv")
    filling.write_text("video,label,start,end\n0.mp4,all of it,0,9\n")
    timed, whole, pooled = evaluate([labels, filling], Finder(), output=output).sets
    assert [one.rows[0].figures["mine"].n for one in (timed, whole, pooled)] == [VIDEOS, 1, VIDEOS + 1]
    assert [any("nothing about when" in note for note in one.notes) for one in (timed, whole)] == [
        False,
        True,
    ]
    clipped = whole.rows[0].figures["mine"]
    assert (clipped.value, clipped.interval) == (pytest.approx(15), None)


def test_the_page_stands_alone_with_the_worst_video_first(labels, output):
    evaluate(labels, Finder(trouble={4: Unparsed("<b>erm</b>")}), output=output)
    page = (output / "report.html").read_text(encoding="utf-8")
    assert page.index("<h3>4.mp4") < page.index("<h3>0.mp4") < page.index("<h3>5.mp4")
    assert "data:image/jpeg" in page
    assert not [markup for markup in ("<script", "<b>", "http://", "https://") if markup in page]


def test_the_command_scores_saved_predictions_without_the_videos(labels, output, tmp_path):
    evaluate(labels, Finder(), output=output)
    for video in tmp_path.glob("*.mp4"):
        video.unlink()
    app = typer.Typer()
    app.command()(command)
    arguments = [labels, "--predictions", output / "predictions/mine.jsonl", "-o", tmp_path / "again"]
    result = CliRunner().invoke(app, [*map(str, arguments), "--task", "grounding,timelines", "--seed", "4"])
    assert "55.00 [" in result.stdout
    saved = json.loads((tmp_path / "again/results.json").read_text())
    assert (saved["settings"]["seed"], saved["systems"][0]["settings"]["reach"]) == (4, 0.3)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"tasks": "find"}, "choose from grounding"),
        ({"tasks": "captions"}, "no labels for captions"),
        ({"limit": 0}, "at least 1"),
        ({"systems": [Finder(), Finder()]}, "two systems are called"),
    ],
)
def test_senseless_arguments_are_refused(labels, output, options, cause):
    with pytest.raises((InputError, LabelsError), match=cause):
        evaluate(labels, **{"systems": Finder(), **options}, output=output)


def test_two_runs_of_one_system_can_be_compared(labels, output, tmp_path):
    for run, reach in [("old", 0.3), ("new", 0.4)]:
        evaluate(labels, Finder(reach=reach), output=tmp_path / run)
    files = [tmp_path / run / "predictions/mine.jsonl" for run in ("new", "old")]
    [gap] = evaluate(labels, predictions=files, output=output).sets[0].rows[0].differences
    assert (gap.system, gap.value) == (f"mine ({files[0].as_posix()})", pytest.approx(10))


def test_qvhighlights_layout_is_matched_by_video_and_query_where_ids_do_not_fit(tmp_path, output):
    event = {"label": "a jump", "start": 0, "end": 2}
    truth = [{"video": "a.mp4", "events": [event]}, {"video": "b.mp4", "events": [event | {"id": 1}]}]
    guess = {"qid": 1, "vid": "a", "query": "A jump.", "pred_relevant_windows": [[0, 1, 0.9]]}
    (tmp_path / "truth.json").write_text(json.dumps(truth))
    (tmp_path / "theirs.json").write_text(json.dumps(guess))
    results = evaluate(tmp_path / "truth.json", predictions=tmp_path / "theirs.json", output=output)
    assert results.figure("theirs", "mIoU").value == pytest.approx(25)
    assert results.sets[0].coverage[0].first_failure == "b.mp4: no prediction"


def test_moments_listed_in_time_order_are_ranked_by_score(tmp_path, output):
    (tmp_path / "truth.csv").write_text("video,label,start,end\na.mp4,a jump,4,5\n")
    moments = [{"start": 0, "end": 1, "score": 0.2}, {"start": 4, "end": 5, "score": 0.9}]
    (tmp_path / "theirs.json").write_text(json.dumps({"video": "a", "query": "a jump", "moments": moments}))
    results = evaluate(tmp_path / "truth.csv", predictions=tmp_path / "theirs.json", output=output)
    assert [results.figure("theirs", name).value for name in ("mIoU", "mIoU of accepted")] == [100, 100]
