"""The page in a browser, over a stand-in model."""

import json

import pytest
from playwright.sync_api import expect

from vqa.export import FORMATS
from vqa.labels import read_labels
from vqa.media import open_footage

MARKUP = '<img src=x onerror=alert(1)> **b** ${1+1} {{7}} `c` "q" &amp;'


def cells(user):
    return user(".event-row").evaluate_all(
        "rows => rows.map(row => [...row.querySelectorAll('input')].map(cell => cell.value))"
    )


def test_answers_stream_and_their_times_seek_without_a_reload(visit, url, model, flashes):
    user = visit(url)
    user.ask("When?")
    expect(user("#status .problem")).to_contain_text("Open a video first")
    user.open(flashes)
    user("#player video").evaluate("video => video.onloadstart = () => { video.reloaded = true }")

    model.writing.hold()
    user.ask("When?")
    expect(user(".answer")).to_have_text("Turn")
    model.writing.release()
    expect(user(".answer")).to_have_text("Turn 1, When? At 0:01.0 and 0:04.0.")
    expect(user("#question input")).to_have_value("")
    user.press("0:04.0", "link")
    assert user.player("currentTime") == pytest.approx(4, abs=0.01)
    user.page.wait_for_function("parseInt(document.querySelector('#strip .playhead').style.left) == 66")
    user.page.wait_for_function("document.querySelector('.evidence img').naturalWidth > 0")
    user(".evidence .thumbnail").first.click()
    assert user.player("currentTime") == pytest.approx(1, abs=0.01)

    user.ask("And then?")
    expect(user(".answer").last).to_contain_text("Turn 2")
    assert not user.player("reloaded")
    user.page.reload()
    expect(user(".question")).to_have_text(["When?", "And then?"])


def test_a_question_goes_before_the_encoding_which_then_resumes(visit, url, model):
    user = visit(url)
    model.encoding.hold()
    user.press("Try the demo clip")
    expect(user("#status")).to_contain_text("Encoding…")
    user.ask("What now?")
    expect(user(".answer")).to_contain_text("Turn 1, What now?")
    expect(user("#status")).to_contain_text("Encoding…")
    model.encoding.release()
    expect(user("#status")).to_contain_text("Ready")


def test_the_demo_is_one_click_and_its_encoding_can_be_cancelled(visit, url, model):
    user = visit(url, viewport={"width": 390, "height": 800})
    model.encoding.hold()
    user.press("Try the demo clip")
    expect(user("#status")).to_contain_text("Encoding…")
    expect(user("#status")).to_contain_text("left")
    user.press("Cancel")
    expect(user("#status")).to_contain_text("Stopped.")
    model.encoding.release()
    user.press("Resume")
    user.wait_for("demo.mp4")
    user.press("When does the ball fall?")
    expect(user(".answer")).to_contain_text("Turn 1, When does the ball fall?")
    assert user.page.evaluate("document.documentElement.scrollWidth") <= 390


def test_corrections_are_exported_and_survive_a_restart(visit, serving, model, flashes, tmp_path):
    corrected = [["0:00.00", "0:02.00", "new event"], ["0:04.00", "0:05.50", "=a café light"]]
    with serving(model.models()) as url:
        user = visit(url)
        user.open(flashes)
        model.writing.hold()
        user.press("Write the timeline")
        expect(user(".event-row")).to_have_count(1)
        model.writing.release()
        expect(user(".summary")).to_have_value("It flashes.")
        user("#strip .event").last.click()
        assert user.player("currentTime") == pytest.approx(4, abs=0.01)
        user(".event-row").first.get_by_label("Go to").click()
        assert user.player("currentTime") == pytest.approx(1, abs=0.01)

        user.type(".event-row:last-child [name=end]", "3")
        expect(user("#timeline .problem")).to_contain_text("before the start")
        user.type(".event-row:last-child [name=end]", "5.5")
        expect(user(".event-row:last-child [name=end]")).to_have_value("0:05.50")
        user.type(".event-row:last-child [name=text]", "=a café light")
        expect(user("#strip .event").last).to_have_text("=a café light")
        user.press("Delete the row")
        expect(user(".event-row")).to_have_count(1)
        user.brightness_at(0)
        user.press("Add a row")
        expect(user(".event-row")).to_have_count(2)
        assert cells(user) == corrected

        saved = {name: user.download(name, tmp_path) for name in user(".downloads a").all_inner_texts()}
        assert len(set(saved.values())) == len(FORMATS) + 1
        assert all("new event" in path.read_text(encoding="utf-8") for path in saved.values())
        assert "00:00:04,000 --> 00:00:05,500\n=a café light" in saved["SRT"].read_text(encoding="utf-8")
        [labels] = read_labels(saved["Labels"])
        assert (labels.name, labels.events[1].end) == ("flashes.mp4", 5.5)

        user.page.reload()
        expect(user(".event-row")).to_have_count(2)
        user.page.goto("about:blank")

    with serving(model.models(), video=flashes) as url:
        user.page.goto(url)
        user.wait_for("flashes.mp4")
        assert cells(user) == corrected
        user.page.goto("about:blank")
    assert flashes.is_file()


def test_find_lists_every_hit_and_the_slider_recomputes_nothing(visit, url, model, flashes, tmp_path):
    user = visit(url)
    user.open(flashes)
    user.press("Find", "tab")
    user.type("#query input", "a flash")
    expect(user(".hit")).to_have_count(2)
    user.press("0:04.0", "link")
    assert user.player("currentTime") == pytest.approx(4, abs=0.01)
    clip = open_footage(user.download("Download clip", tmp_path))
    assert clip.info.duration == pytest.approx(1, abs=0.1)
    assert clip.frame_at(0.5).pixels.mean() > 200

    user.type("#query input", "a giraffe")
    expect(user(".verdict")).to_contain_text("Not found")
    searches = model.searches
    user("#sensitivity input[type=range]").fill("80")
    expect(user(".hit")).to_have_count(2)
    assert model.searches == searches


def test_compare_shows_both_timelines_and_scores_them(visit, url, model, flashes, tmp_path):
    user = visit(url)
    user.open(flashes)
    user.press("Compare", "tab")
    user.press("Compare timelines")
    expect(user(".system.plain .event")).to_have_count(1)
    expect(user(".system.hybrid .event")).to_have_count(2)

    labels = tmp_path / "labels.csv"
    labels.write_text("video,start,end,label\nother.mp4,1,2,a flash\n")
    user.send(labels, button="Add a labels file")
    expect(user("#compare .problem")).to_contain_text("labels.csv has no labels for flashes.mp4")
    labels.write_text("video,start,end,label\nclips/flashes.mp4,1,2,a flash\nclips/flashes.mp4,4,5,a flash\n")
    user.send(labels, button="Add a labels file")
    expect(user(".system.truth .event")).to_have_count(2)
    expect(user(".scores tr").nth(1).locator("td")).to_have_text(["recall at IoU 0.5", "100%", "0%"])


def test_markup_stays_text(visit, url, model, flashes):
    user = visit(url)
    user.open(flashes, f"{MARKUP}.mp4")
    user.ask(MARKUP)
    expect(user(".question")).to_have_text(MARKUP)
    expect(user(".answer")).to_contain_text(MARKUP)
    user.press("Add a row")
    user.type(".event-row [name=text]", MARKUP)
    expect(user("#strip .event")).to_have_text(MARKUP)
    user.press("Find", "tab")
    user.type("#query input", MARKUP)
    expect(user(".verdict")).to_contain_text(MARKUP)
    model.plain_reply = MARKUP
    user.press("Compare", "tab")
    user.press("Compare timelines")
    expect(user(".system.plain")).to_contain_text(MARKUP)
    expect(user("img[src=x]")).to_have_count(0)


def test_two_visitors_share_nothing(visit, url, flashes):
    first = visit(url)
    first.open(flashes, "private.mp4")
    first.ask("A secret?")
    first.press("Add a row")
    first.type(".event-row [name=text]", "a secret row")
    expect(first("#strip .event")).to_have_text("a secret row")

    second = visit(url)
    expect(second(".drop")).to_be_visible()
    files = first.player("src").removesuffix("video")
    for file in ("video", "frame?time=1", "clip?start=1&end=2", "timeline/json"):
        assert first.page.request.get(files + file).status == 200
        assert second.page.request.get(files + file).status == 404
    second.open(flashes)
    second.ask("Mine?")
    expect(second(".answer")).to_contain_text("Turn 1, Mine?")
    assert not any(word in second.page.content() for word in ("secret", "private.mp4"))
    expect(first(".question")).to_have_text(["A secret?"])


def test_a_bad_file_is_named_and_the_page_goes_on(visit, url, flashes):
    user = visit(url)
    user.open(flashes)
    user.page.evaluate(
        """() => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File(["not a video"], "my notes.mp4"));
            document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }"""
    )
    expect(user("#status .problem")).to_contain_text("my notes.mp4 is not a video")
    user.ask("Still there?")
    expect(user(".answer")).to_contain_text("At 0:01.0")
    expect(user("#status .problem")).to_be_hidden()


def test_real_files_play_on_our_clock(visit, url, shared):
    folder = shared / "ordinary-videos"
    expected = {case["file"]: case for case in json.loads((folder / "expected.json").read_bytes())}
    user = visit(url)
    for name in ("hevc-10bit.mp4", "mpeg4-bframes.avi", "start-offset.ts", "trimmed-edit-list.mp4"):
        user.open(folder / name)
        (start, end), slack = expected[name]["flash"], expected[name]["tolerance"]
        lit = [
            user.brightness_at(time) > 200
            for time in (start - slack, start + slack, end - slack, end + slack)
        ]
        assert lit == [False, True, True, False], name


def test_a_webcam_recording_is_not_mirrored(visit, url):
    user = visit(url)
    # A camera that is bright on its left.
    user.page.evaluate(
        """() => {
            const canvas = Object.assign(document.createElement("canvas"), { width: 160, height: 90 });
            const pen = canvas.getContext("2d");
            window.drawn = 0;
            setInterval(() => {
                pen.fillStyle = "black"; pen.fillRect(0, 0, 160, 90);
                pen.fillStyle = "white"; pen.fillRect(0, 0, 80, 90);
                window.drawn++;
            }, 50);
            navigator.mediaDevices.getUserMedia = async () => canvas.captureStream();
        }"""
    )
    user.press("Record")
    user.press("Start recording")
    user.page.wait_for_function(
        "enough => window.drawn > enough", arg=user.page.evaluate("window.drawn") + 25
    )
    user.press("Stop and use")
    user.wait_for("recording.webm")
    expect(user("#camera video")).to_have_css("transform", "none")
    middle = user.player("duration") / 2
    assert user.brightness_at(middle, across=0.2) > 200 > 50 > user.brightness_at(middle, across=0.8)


def test_a_password_guards_the_page(visit, serving, model, flashes):
    with serving(model.models(), auth=("coach", "whistle")) as url:
        user = visit(url)
        user.page.get_by_label("username").fill("coach")
        user.type("input[type=password]", "whistle")
        user.open(flashes)
        assert user.player("duration") == pytest.approx(6, abs=0.1)
        user.page.goto("about:blank")
