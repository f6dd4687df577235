"""What each control on the page does. All return at once: long work goes to a worker."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vqa.errors import InputError, VqaError
from vqa.labels import label_timeline
from vqa.results import Timeline
from vqa.synth import demo
from vqa.ui.clip import Clip
from vqa.ui.models import Models
from vqa.ui.sheet import Sheet
from vqa.ui.uploads import Upload
from vqa.ui.visitors import Tab
from vqa.ui.worker import Job, running

_MARKING = ("begin", "mark", "keep", "rename", "move", "drop", "confirm", "clear")
_PANEL_OF = {
    "labels": "compare",
    **dict.fromkeys(["edit", "summary", "add", "delete"], "timeline"),
    **dict.fromkeys([*_MARKING, "teach", "spot", "events", "revisit"], "teach"),
}


@dataclass(frozen=True)
class Actions:
    """`first_video` is the file named on the command line."""

    models: Models
    first_video: Path | None

    def perform(self, tab: Tab, message: dict[str, Any]) -> None:
        """Act on a message from the browser. A refusal shows beside the control that it came from."""
        tab.refusals = {}
        if not running(tab.opening):
            tab.opening = None
        try:
            self._dispatch(tab, message)
        except VqaError as error:
            tab.refusals = {_PANEL_OF.get(message["do"], "status"): str(error)}

    def _dispatch(self, tab: Tab, message: dict[str, Any]) -> None:
        match message:
            case {"do": "arrive"}:
                self.models.start()
                if tab.clip is None and self.first_video:
                    self._open(
                        tab, Upload.reserve(tab.visitor.folder, self.first_video.name, self.first_video)
                    )
            case {"do": "open", "token": str(token)}:
                self._open(tab, tab.visitor.take(token))
            case {"do": "demo"}:
                self._open(tab, Upload.reserve(tab.visitor.folder, "demo.mp4"), self._demo_clip)
            case {"do": "cancel"}:
                tab.opener.cancel()
                if tab.clip:
                    tab.clip.worker.cancel()
            case {"do": "resume"}:
                _clip(tab).prepare()
            case {"do": "ask", "text": str(question)} if question.strip():
                _clip(tab).ask(question.strip())
            case {"do": "find", "text": str(query)} if query.strip():
                _clip(tab).find(query.strip())
            case {"do": "sensitivity", "text": int(level) | float(level)}:
                tab.sensitivity = level
            case {"do": "summarize"}:
                _protect_corrections(tab, confirmed=message.get("text") == "replace")
                _clip(tab).summarize()
            case {"do": "compare"}:
                _clip(tab).compare()
            case {"do": "labels", "token": str(token)}:
                _clip(tab).label(tab.visitor.take(token))
            case {"do": "edit", "row": str(row), "start": str(start), "end": str(end), "text": str(text)}:
                _sheet(tab).edit(row, start, end, text)
            case {"do": "summary", "text": str(text)}:
                _sheet(tab).edit_summary(text)
            case {"do": "add", "time": int(time) | float(time)}:
                _sheet(tab).add(time)
            case {"do": "delete", "row": str(row)}:
                _sheet(tab).delete(row)
            case {"do": "teach"}:
                _clip(tab).teach(tab.visitor.marked())
            case {"do": "spot"} if taught := tab.visitor.lesson.taught:
                _clip(tab).spot(taught)
            case {"do": "events", "token": str(token)}:
                _clip(tab).load_events(tab.visitor.take(token))
            case {"do": "revisit", "text": str(clip_id)} if clip := tab.visitor.clips.get(clip_id):
                tab.visitor.show(tab, clip)
                clip.prepare()
            case {"do": action} if action in _MARKING:
                _mark(_clip(tab), message)

    def _open(self, tab: Tab, upload: Upload, make: Callable[[Tab, Upload], Clip] | None = None) -> None:
        """The clip on show stays until the new one has proved to be a video."""

        def work(job: Job) -> None:
            try:
                clip = (make or self._clip_of)(tab, upload)
                job.check()
            except Exception:
                upload.discard()
                raise
            clip.prepare()
            tab.visitor.show(tab, clip)

        tab.opening = tab.opener.submit(f"Opening {upload.name}", work)

    def _clip_of(self, tab: Tab, upload: Upload) -> Clip:
        return Clip(upload, self.models, tab.visitor.sheets, tab.visitor.lesson)

    def _demo_clip(self, tab: Tab, upload: Upload) -> Clip:
        demo.draw_demo(upload.path)
        clip = self._clip_of(tab, upload)
        clip.questions, clip.queries = demo.QUESTIONS, demo.QUERIES
        clip.truth = label_timeline(upload.name, Timeline("", list(demo.EVENTS)), complete=True)
        return clip


def _clip(tab: Tab) -> Clip:
    if tab.clip is None:
        raise InputError("Open a video first, or try the demo.")
    return tab.clip


def _mark(clip: Clip, message: dict[str, Any]) -> None:
    if (marks := clip.marks) is None:
        raise InputError("the video is not ready to be marked yet")
    match message:
        case {"do": "begin", "time": int(time) | float(time)}:
            clip.span_start = time if clip.span_start is None else None
        case {"do": "mark", "text": str(name), "time": int(time) | float(time)}:
            marks.add(name, time if clip.span_start is None else clip.span_start, time)
            clip.span_start = None
        case {"do": "keep", "row": str(row)}:
            marks.keep(row)
        case {"do": "rename", "row": str(row), "text": str(name)}:
            marks.keep(row, name)
        case {"do": "move", "row": str(row), "time": int(time) | float(time)}:
            marks.move(row, time)
        case {"do": "drop", "row": str(row)}:
            marks.drop(row)
        case {"do": "confirm", "time": int(time) | float(time)}:
            marks.confirm(time)
        case {"do": "clear"}:
            marks.clear()


def _protect_corrections(tab: Tab, confirmed: bool) -> None:
    """A tab asks before it replaces corrections, but it cannot know of those made since in another."""
    if (sheet := _clip(tab).sheet) and sheet.corrected and not confirmed:
        raise InputError("This timeline was corrected in another tab. “Write again” replaces it.")


def _sheet(tab: Tab) -> Sheet:
    clip = _clip(tab)
    if clip.sheet is None or running(clip.summarizing):
        raise InputError("the timeline is not ready to be edited yet")
    return clip.sheet
