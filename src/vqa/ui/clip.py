"""One visitor's video, and all that was asked and found in it."""

import secrets
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import vqa
from vqa.curve import Curve
from vqa.errors import Cancelled
from vqa.export.browser import plays_in_browser, save_playable_copy
from vqa.labels import LabelledVideo
from vqa.media import open_footage
from vqa.results import Answer, Event
from vqa.runtime.progress import Progress, on_progress
from vqa.ui.comparison import Attempt, attempt, truth_for
from vqa.ui.lesson import Lesson
from vqa.ui.marks import Marks
from vqa.ui.models import Models
from vqa.ui.sheet import Sheet, Sheets
from vqa.ui.uploads import Upload
from vqa.ui.worker import Job, Worker, running

if TYPE_CHECKING:
    from vqa.api import Video

PLAYABLE_COPY = "preview.mp4"


@dataclass
class Turn:
    """A question, and as much of its answer as there is."""

    question: str
    text: str = ""
    answer: Answer | None = None
    job: Job = field(init=False)


@dataclass
class Search:
    query: str
    curve: Curve | None = None
    job: Job = field(init=False)


class Clip:
    """Each verb queues a job and returns at once. The page shows the attributes as they fill in."""

    def __init__(self, upload: Upload, models: Models, sheets: Sheets, lesson: Lesson) -> None:
        self.id = secrets.token_urlsafe(12)
        self.upload, self._models, self._sheets, self._lesson = upload, models, sheets, lesson
        with upload.by_name():
            self.footage = open_footage(upload.path)
            self.playable = upload.path if plays_in_browser(self.footage) else None
        self.duration = self.footage.info.duration
        self.worker = Worker()
        self.questions: tuple[str, ...] = ("What happens in the video?", "Where does this take place?")
        self.queries: tuple[str, ...] = ()
        self.sheet: Sheet | None = None
        self.marks: Marks | None = None
        self.span_start: float | None = None  # Of the span that is being marked.
        self.turns: list[Turn] = []
        self.search: Search | None = None
        self.draft: list[Event] = []
        self.hybrid: Attempt | None = None
        self.plain: Attempt | None = None
        self.truth: LabelledVideo | None = None
        self.preparing: Job | None = None
        self.summarizing: Job | None = None
        self.comparing: Job | None = None
        self.teaching: Job | None = None
        self.encoding_seconds = 0.0
        self.encoded = False
        self._video: Video | None = None
        self._video_knows: vqa.Taught | None = None

    def prepare(self) -> None:
        """Encode the whole video, but give way to a question or to teaching, which need only a part of it."""

        def work(job: Job) -> None:
            def give_way(progress: Progress) -> None:
                job.report(progress)
                if running(self.teaching) or any(running(turn.job) for turn in self.turns):
                    self.prepare()
                    raise Cancelled("Other work comes first.")

            self._opened(job)
            with on_progress(give_way):
                self._encoded(job)

        self.preparing = self.worker.submit("Getting ready", work)

    def ask(self, question: str) -> None:
        turn = Turn(question)

        def work(job: Job) -> None:
            def show(text: str) -> None:
                job.check()
                turn.text = text

            history = [earlier.answer for earlier in self.turns if earlier.answer]
            video = self._opened(job)
            with self._encoding():
                turn.answer = video.ask(question, history=history, on_text=show)
            turn.text = turn.answer.text

        turn.job = self.worker.submit("Answering", work)
        self.turns.append(turn)

    def find(self, query: str) -> None:
        search = Search(query)

        def work(job: Job) -> None:
            video = self._opened(job)
            with self._encoding():
                search.curve = video.score(query)

        if self.search:
            self.search.job.cancelled = True
        search.job = self.worker.submit("Searching", work)
        self.search = search

    def summarize(self) -> None:
        def work(job: Job) -> None:
            timeline = self._summarized(job).timeline
            self._opened_sheet().replace(timeline)
            if self.plain:
                self._score()

        if not running(self.summarizing):
            self.draft = []
            self.summarizing = self.worker.submit("Writing the timeline", work)

    def compare(self) -> None:
        def work(job: Job) -> None:
            if self.hybrid is None:
                self._summarized(job)
            if self.plain is None:
                self.plain = attempt(self._models.baseline().open(self.upload.path).summarize)
            self._score()

        if not running(self.comparing):
            self.comparing = self.worker.submit("Comparing", work)

    def label(self, labels: Upload) -> None:
        """Take the truth from a labels file."""
        try:
            with labels.by_name():
                self.truth = truth_for(self.upload.name, labels.path)
        finally:
            labels.discard()
        for tried in filter(None, [self.hybrid, self.plain]):
            tried.scores = {}
        self.comparing = self.worker.submit("Scoring", lambda _: self._score())

    def teach(self, examples: Sequence[Clip]) -> None:
        """Teach from the marks in `examples`, and spot the events here."""
        labels = [clip.marks.labels(clip.upload.path) for clip in examples if clip.marks]

        def learn(job: Job) -> vqa.Taught:
            with ExitStack() as names:
                for clip in examples:
                    names.enter_context(clip.upload.by_name())
                return self._model(job).teach(labels)

        self._spot("Teaching", learn)

    def spot(self, taught: vqa.Taught) -> None:
        self._spot("Spotting", lambda _: taught)

    def load_events(self, events: Upload) -> None:
        try:
            with events.by_name():
                self.spot(vqa.load_events(events.path))
        finally:
            events.discard()

    def close(self) -> None:
        """Stop the work, and delete the files once it has let go of them."""
        self.worker.cancel()
        self.worker.submit("Closing", lambda _: self.upload.discard())

    def _spot(self, label: str, events: Callable[[Job], vqa.Taught]) -> None:
        def work(job: Job) -> None:
            video, taught = self._opened(job), events(job)
            with self.upload.by_name():
                # Events that do not fit the model are refused here, before the other tasks come to know them.
                results = video.spot(taught)
            self._lesson.taught = taught
            self._opened_marks().offer(results)

        if not running(self.teaching):
            self.teaching = self.worker.submit(label, work)

    def _encoded(self, job: Job) -> Video:
        """Do whatever is left of the preparation, so that a task resumes one that was stopped."""
        video = self._opened(job)
        if not self.encoded:
            with self._encoding():
                video.encode()
            self.encoded = True
        return video

    @contextmanager
    def _encoding(self) -> Iterator[None]:
        """Count the time of work that may compute features, which a comparison charges to the hybrid."""
        began = time.perf_counter()
        try:
            with self.upload.by_name():
                yield
        finally:
            if not self.encoded:
                self.encoding_seconds += time.perf_counter() - began

    def _opened(self, job: Job) -> Video:
        taught = self._lesson.taught
        if self._video is None or self._video_knows is not taught:
            with self.upload.by_name():
                self.playable = self.playable or save_playable_copy(
                    self.footage, self.upload.folder / PLAYABLE_COPY
                )
                self._opened_sheet()
                self._opened_marks()
                self._video, self._video_knows = self._model(job).open(self.footage, events=taught), taught
        return self._video

    def _model(self, job: Job) -> vqa.Model:
        model = self._models.hybrid(lambda: job.report(Progress("Loading the models", 0, 1, None)))
        job.progress = None
        return model

    def _opened_marks(self) -> Marks:
        if self.marks is None:
            self.marks = self._lesson.marks(self.footage, self.upload.name)
        return self.marks

    def _opened_sheet(self) -> Sheet:
        if self.sheet is None:
            self.sheet = self._sheets.open(self.footage, self.upload.name)
        return self.sheet

    def _summarized(self, job: Job) -> Attempt:
        video = self._encoded(job)
        self.draft = []
        self.hybrid = attempt(lambda: video.summarize(on_event=self.draft.append))
        return self.hybrid

    def _score(self) -> None:
        if self.truth:
            for tried in filter(None, [self.hybrid, self.plain]):
                tried.score(self.truth)
