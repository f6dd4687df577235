"""Put every request to one system."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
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
from vqa.runtime.cluster import Cluster, WorkerLost
from vqa.runtime.progress import tracked

# A model that has never answered, and has failed this often, is taken to be out of reach.
MAX_MODEL_FAILURES = 5

Job = tuple[Path, str, list[Request]]  # A video, its digest, and what is still to be asked about it.
Outcome = tuple[Prediction, VqaError | None]


def predict(
    system: System, wanted: Mapping[Path, list[Request]], store: Store, remote: Remote | None = None
) -> dict[Path, Replies]:
    """Return a reply to each request, asking only for those not yet saved. Failures are not saved."""
    known: dict[Path, dict[Request, Prediction]] = {}
    jobs: list[Job] = []
    for video, requests in wanted.items():
        digest = quick_digest(video)
        saved = {request: store.get(video, digest, request) for request in map(_anonymous, requests)}
        known[video] = {request: reply for request, reply in saved.items() if reply}
        if pending := [request for request, reply in saved.items() if reply is None]:
            jobs.append((video, digest, pending))

    has_answered = any(not reply.skipped for replies in known.values() for reply in replies.values())
    model_failures = 0
    done = remote.answers(jobs) if remote else ((job, _answers(system, job)) for job in jobs)
    for (video, _, pending), outcomes in tracked(done, system.name, len(jobs)):
        for request, (prediction, error) in zip(pending, outcomes, strict=True):
            model_failures += isinstance(error, ModelError)
            unreachable = not has_answered and model_failures >= MAX_MODEL_FAILURES
            if error and (unreachable or isinstance(error, Cancelled | OutputError)):
                raise error
            if prediction.error is None:
                store.add(prediction)
                has_answered |= not prediction.skipped
            known[video][request] = prediction
    return {
        video: {request: known[video][_anonymous(request)] for request in requests}
        for video, requests in wanted.items()
    }


@dataclass(frozen=True)
class Remote:
    """A system that each worker of a cluster makes for itself."""

    cluster: Cluster
    make: Callable[[], System]

    def answers(self, jobs: list[Job]) -> Iterator[tuple[Job, Iterable[Outcome]]]:
        for job, outcomes in self.cluster.map(_Worker(self.make), jobs):
            if isinstance(outcomes, WorkerLost):
                yield job, _all_failed(job, outcomes)
            elif isinstance(outcomes, VqaError):
                raise outcomes
            else:
                yield job, outcomes


@dataclass
class _Worker:
    make: Callable[[], System]

    @cached_property
    def _system(self) -> System:
        return self.make()

    def __call__(self, job: Job) -> list[Outcome]:
        quick_digest(job[0])  # A video that this machine cannot see must stop the run, not score 0.
        return list(_answers(self._system, job))


def _anonymous(request: Request) -> Request:
    return replace(request, id=None)


def _answers(system: System, job: Job) -> Iterator[Outcome]:
    """Yield an outcome for each request about one video."""
    video, _, requests = job
    began = time.perf_counter()
    try:
        viewer = system.open(video)
    except VqaError as error:
        yield from _all_failed(job, error)
        return
    for request in requests:
        try:
            outcome = _prediction(job, request, _call(viewer, request), began), None
        except VqaError as error:
            yield _failed(job, request, error, began)
        else:
            yield outcome
        began = time.perf_counter()


def _all_failed(job: Job, error: VqaError) -> Iterator[Outcome]:
    """One failure counts once, however many requests it costs."""
    for place, request in enumerate(job[2]):
        prediction, counted = _failed(job, request, error, time.perf_counter())
        yield prediction, None if place else counted


def _failed(job: Job, request: Request, error: VqaError, began: float) -> Outcome:
    if isinstance(error, Unparsed):
        return _prediction(job, request, {"unparsed": error.raw_text}, began), None
    return _prediction(job, request, {"error": str(error)}, began), error


def _prediction(job: Job, request: Request, reply: dict[str, Any], began: float) -> Prediction:
    video, digest, _ = job
    about = {"digest": digest, "seconds": round(time.perf_counter() - began, 3)}
    try:
        return Prediction.replying(str(video), request, **reply, **about)
    except ValidationError:
        return Prediction.replying(str(video), request, unparsed=repr(reply), **about)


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
