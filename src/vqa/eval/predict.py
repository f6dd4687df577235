"""Put every request to one system."""

import time
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from vqa.errors import Cancelled, ModelError, OutputError, VqaError
from vqa.eval.case import Replies
from vqa.eval.glimpses import quick_digest
from vqa.eval.prediction import Prediction, Request
from vqa.eval.store import Store
from vqa.eval.system import System, Unparsed, Viewer
from vqa.eval.words import chosen
from vqa.runtime.progress import tracked

# A model that has never answered, and has failed this often, is taken to be out of reach.
MAX_MODEL_FAILURES = 5


def predict(system: System, wanted: Mapping[Path, list[Request]], store: Store) -> dict[Path, Replies]:
    """Return a reply to each request, asking only for those not yet saved. Failures are not saved."""
    asker = _Asker(system, store)
    return {video: asker.replies(video, wanted[video]) for video in tracked(wanted, system.name)}


class _Asker:
    def __init__(self, system: System, store: Store) -> None:
        self._system, self._store = system, store
        self._has_answered = False
        self._model_failures = 0

    def replies(self, video: Path, requests: list[Request]) -> Replies:
        digest = quick_digest(video)
        anonymous = {request: replace(request, id=None) for request in requests}
        known = {request: self._store.get(video, digest, request) for request in anonymous.values()}
        pending = [request for request, saved in known.items() if saved is None]
        self._has_answered |= any(saved and not saved.skipped for saved in known.values())
        began = time.perf_counter()
        for request, reply in self._ask(video, pending):
            about = {"digest": digest, "seconds": round(time.perf_counter() - began, 3)}
            try:
                prediction = Prediction.replying(str(video), request, **reply, **about)
            except ValidationError:
                prediction = Prediction.replying(str(video), request, unparsed=repr(reply), **about)
            if prediction.error is None:
                self._store.add(prediction)
            self._has_answered |= prediction.error is None and not prediction.skipped
            known[request] = prediction
            began = time.perf_counter()
        return {request: found for request, key in anonymous.items() if (found := known[key])}

    def _ask(self, video: Path, requests: list[Request]) -> Iterator[tuple[Request, dict[str, Any]]]:
        if not requests:
            return
        try:
            viewer = self._system.open(video)
        except VqaError as error:
            yield from dict.fromkeys(requests, self._failure(error)).items()
            return
        for request in requests:
            try:
                reply = _call(viewer, request)
            except VqaError as error:
                reply = self._failure(error)
            yield request, reply

    def _failure(self, error: VqaError) -> dict[str, Any]:
        if isinstance(error, Unparsed):
            return {"unparsed": error.raw_text}
        self._model_failures += isinstance(error, ModelError)
        unreachable = not self._has_answered and self._model_failures >= MAX_MODEL_FAILURES
        if unreachable or isinstance(error, Cancelled | OutputError):
            raise error
        return {"error": str(error)}


def _call(viewer: Viewer, request: Request) -> dict[str, Any]:
    if not hasattr(viewer, request.method):
        return {"skipped": True}
    if request.method == "find":
        found = viewer.find(request.text)
        return {"moments": _plain(found.ranked), "accepted": _plain(found.accepted)}
    if request.method == "summarize":
        timeline = viewer.summarize()
        return {"summary": timeline.summary, "events": _plain(timeline.events)}
    if request.method == "caption":
        return {"caption": viewer.caption()}
    choices = list(request.choices) if request.choices else None
    answer = viewer.ask(request.text, choices, request.start, request.end)
    if choices and chosen(answer.text, choices) is None:
        raise Unparsed(answer.text)
    return {"answer": answer.text, "evidence": _plain(answer.evidence)}


def _plain(spans: list[Any]) -> list[dict[str, Any]]:
    """As dicts, spans are checked as a file's would be, and NumPy's numbers become Python's."""
    return [vars(span) for span in spans]
