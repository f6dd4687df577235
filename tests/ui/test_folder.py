"""The Folder tab, in a real browser."""

import zipfile

import httpx
from playwright.sync_api import expect

import vqa
from tests.clips import FPS, passes
from vqa.media.write import write_video
from vqa.ui.models import Models


def test_a_folder_is_searched_played_and_handed_on(serving, visit, tiny, tmp_path):
    model, folder = vqa.load(tiny.adapter), tmp_path / "footage"
    model.hybrid.config = model.hybrid.config.model_copy(update={"threshold": 1e-9})
    write_video(folder / "a&lt;b.mp4", passes(4, [(1, 3, "left")])[0], FPS)
    (folder / "broken.mp4").write_text("not a video")
    with serving(Models(lambda: model, None), folder=folder) as url:
        page = visit(url)
        page.press("Folder", "tab")
        page.type("#folder-query input", "a square")
        expect(page("#folder [role=alert]")).to_contain_text("not indexed yet")

        vqa.Library(folder, model).index()
        page.press("Search")
        expect(page("#folder figcaption").first).to_contain_text("a&lt;b.mp4")
        expect(page("#folder details")).to_contain_text("broken.mp4")
        page("#folder video").first.evaluate("video => video.play()")
        with zipfile.ZipFile(page.download("Download a report", tmp_path)) as report:
            assert "report.html" in report.namelist()
        assert httpx.get(f"{url}/files/folder/unknown/0/clip", trust_env=False).status_code == 404
