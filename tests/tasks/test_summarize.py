from types import SimpleNamespace

import vqa
from tests.clips import passes
from vqa.features.plan import make_plan
from vqa.media import open_footage
from vqa.tasks import summarize


def test_progress_counts_the_events_and_not_the_pauses_between_them(monkeypatch):
    monkeypatch.setattr(summarize, "caption", lambda *_: "A square moves.")
    monkeypatch.setattr(summarize.posture, "last_change", lambda *_: None)
    whole, footage = vqa.Span(0, 10), open_footage(*passes(10, [(1, 3, "left"), (6, 8, "down")]))
    hybrid, seen = SimpleNamespace(config=SimpleNamespace(encoder=None)), []
    with vqa.on_progress(seen.append):
        timeline = summarize.summarize(hybrid, None, make_plan(footage, whole, 8).windows(whole))
    assert len(timeline.events) == 2
    assert {progress.total for progress in seen if progress.stage == "Captioning events"} == {2}
