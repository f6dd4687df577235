"""Python: a timeline from nothing."""

from benchmarks.bench import Bench
from benchmarks.catalogue import MAIN, STILL
from benchmarks.product import loaded_model


def run(bench: Bench) -> None:
    model = loaded_model(bench)
    for clip in (MAIN, STILL):
        with bench.timed("summarize", clip, "cold") as timing:
            timeline = model.open(bench.path(clip)).summarize()
            timing.text, timing.facts["events"] = timeline.summary, len(timeline.events)
