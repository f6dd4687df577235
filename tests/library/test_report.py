"""A report that can be handed on."""

import csv
import html
import re
from urllib.parse import unquote

import pytest

import vqa
from vqa.library import save_report
from vqa.media import open_footage

QUERY = "=<script>a square</script>"


@pytest.fixture
def found(library):
    library.index(name_pattern="%Y%m%d_%H%M%S")
    return library.search(QUERY, 0)


def test_a_sheet_lists_hits_in_time_order_then_what_was_not_searched(found, tmp_path):
    save_report(found, tmp_path / "report.csv")
    *hits, gap = csv.DictReader((tmp_path / "report.csv").read_text("utf-8-sig").splitlines())
    order = list(dict.fromkeys(hit["video"] for hit in hits))
    assert order == ["door_20250301_180000.mp4", "yard/cam_20250302_090000.MP4", "undated.mp4"]
    assert (gap["kind"], gap["video"]) == ("not searched", "broken.mp4")
    assert hits[0]["note"] == f"'{QUERY}" and (tmp_path / hits[0]["thumbnail"]).is_file()
    clip = open_footage(tmp_path / hits[0]["clip"])
    assert clip.info.duration >= float(hits[0]["end"]) - float(hits[0]["start"]) - 0.01


def test_a_page_links_its_clips_and_leaves_none_of_an_earlier_one(found, library, folder):
    report = folder / "my report #1.html"
    save_report(found, report)
    save_report(library.search(QUERY, 0, top=1), report)
    page = report.read_text("utf-8")
    links = {folder / unquote(link) for link in re.findall(r'href="([^"]+\.mp4)"', page)}
    assert links == set(folder.glob("*_files/*.mp4")) and len(links) == 1
    assert html.escape(QUERY) in page and "broken.mp4" in page and str(folder) not in page
    assert library.index().encoded == []


def test_a_video_that_vanishes_is_reported_and_other_folders_are_spared(found, folder, tmp_path):
    (folder / "undated.mp4").unlink()
    save_report(found, tmp_path / "report.html")
    assert "no clip could be cut" in (tmp_path / "report.html").read_text("utf-8")
    (tmp_path / "mine_html_files").mkdir()
    with pytest.raises(vqa.OutputError, match="not a report's"):
        save_report(found, tmp_path / "mine.html")
