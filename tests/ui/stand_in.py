"""A model with the public API's shape and none of its weight: it finds the stretches that are bright.

Teaching and spotting are the real ones.
"""

import threading
from types import SimpleNamespace

import numpy as np

import vqa
from vqa import Answer, Curve, Event, Moment, Timeline
from vqa.eval import Unparsed
from vqa.runtime.clock import format_time
from vqa.runtime.progress import tracked
from vqa.ui.models import Models


class Gate:
    """Holds work at one step until the test lets it go on."""

    def __init__(self):
        self._open = threading.Event()
        self.release()

    def hold(self):
        self._open.clear()

    def release(self):
        self._open.set()

    def is_open(self, seconds=60):
        return self._open.wait(seconds)


class StandIn:
    def __init__(self):
        self.encoding, self.writing = Gate(), Gate()
        self.searches = 0
        self.plain_reply = None

    def models(self):
        return Models(
            lambda: self, lambda: SimpleNamespace(open=lambda _: SimpleNamespace(summarize=self._plain))
        )

    def warm_up(self):
        pass

    def teach(self, labels):
        return vqa.teach(labels)

    def open(self, footage, events=None):
        return StandInVideo(self, footage)

    def _plain(self):
        if self.plain_reply:
            raise Unparsed(self.plain_reply)
        return Timeline("", [Event(0, 0.5, "a flash")])


class StandInVideo:
    def __init__(self, model, footage):
        self._model, self._footage = model, footage

    def encode(self):
        steps = 2000
        for _ in tracked(range(steps), "Encoding"):
            if self._model.encoding.is_open(0.05):
                return

    def score(self, query, start=None, end=None):
        self._model.searches += 1
        edges = [*np.arange(start or 0, end or self._footage.info.duration, 0.5).tolist()]
        frames = self._footage.frames_at(edges, (8, 8))
        weight = 0.9 if "flash" in query else 0.3
        windows = [
            Moment(
                time, min(time + 0.5, self._footage.info.duration), 0.01 + weight * frame.pixels.mean() / 255
            )
            for time, frame in zip(edges, frames, strict=True)
        ]
        return Curve(query, windows, 0.5)

    def find(self, query, min_score=None, start=None, end=None):
        return self.score(query, start, end).moments(min_score)

    def ask(self, question, choices=None, history=(), start=None, end=None, on_text=None):
        if on_text:
            on_text("Turn")
            self._model.writing.is_open()
        flashes = self._flashes()
        times = " and ".join(format_time(flash.start) for flash in flashes)
        text = f"Turn {len(history) + 1}, {question} At {times}."
        return Answer(question, choices[0] if choices else text, flashes)

    def summarize(self, start=None, end=None, on_event=None):
        events = [Event(flash.start, flash.end, "a flash") for flash in self._flashes()]
        for event in events if on_event else []:
            on_event(event)
            self._model.writing.is_open()
        return Timeline("It flashes.", events)

    def spot(self, events):
        return vqa.open(self._footage).spot(events)

    def _flashes(self):
        return sorted(self.find("a flash"), key=lambda flash: flash.start)
