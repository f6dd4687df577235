"""The HTTP API: Gradio's named endpoints, which return what `--json` prints."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import gradio as gr

from vqa.errors import InputError, VqaError
from vqa.export import answer_json, moments_json, timeline_json
from vqa.media import open_footage
from vqa.ui.models import Models
from vqa.ui.uploads import Upload

if TYPE_CHECKING:
    from vqa.api import Video


def add_endpoints(models: Models) -> None:
    """Call it inside a `gr.Blocks`."""

    @contextmanager
    def opened(video: Any) -> Iterator[Video]:
        try:
            if not isinstance(video, dict) or not isinstance(video.get("path"), str):
                raise InputError("video must be an uploaded file: pass handle_file(path)")
            path = Path(video["path"])  # The guard has seen to it that this was uploaded.
            with Upload(path.name, path, path.parent).by_name():
                footage = open_footage(path)
                yield models.hybrid().open(footage)
        except VqaError as error:
            raise gr.Error(str(error), print_exception=False) from error

    def ask(
        video: gr.FileData,
        question: str,
        choices: list[str] | None = None,
        start: float | None = None,
        end: float | None = None,
    ) -> dict:
        """Answer a question, with the spans that the answer is drawn from."""
        with opened(video) as clip:
            if not isinstance(question, str):
                raise InputError("question must be one text")
            return answer_json(clip.ask(question, choices, **_numbers(start=start, end=end)))

    def find(
        video: gr.FileData,
        query: str,
        min_score: float | None = None,
        start: float | None = None,
        end: float | None = None,
    ) -> dict:
        """List the moments that show the query, best first."""
        with opened(video) as clip:
            return moments_json(
                query, clip.find(query, **_numbers(min_score=min_score, start=start, end=end))
            )

    def summarize(video: gr.FileData, start: float | None = None, end: float | None = None) -> dict:
        """Write a summary and a timeline."""
        with opened(video) as clip:
            return timeline_json(clip.summarize(**_numbers(start=start, end=end)))

    for endpoint in (ask, find, summarize):
        gr.api(endpoint, api_name=endpoint.__name__)


def _numbers(**given: Any) -> dict[str, Any]:
    """Gradio publishes an endpoint's types, but does not hold callers to them."""
    for name, value in given.items():
        if not isinstance(value, int | float | None):
            raise InputError(f"{name} must be a number, not {value!r}")
    return given
