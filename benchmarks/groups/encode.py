"""Python: encode videos of each size and kind, and search a long still one."""

from benchmarks import questions
from benchmarks.bench import Bench
from benchmarks.catalogue import MAIN, SHORT_4K, STILL, STILL_LONG
from benchmarks.product import loaded_model


def run(bench: Bench) -> None:
    model = loaded_model(bench)
    for clip in (MAIN, SHORT_4K, STILL, STILL_LONG):
        with bench.timed("encode", clip, "cold"):
            model.open(bench.path(clip)).encode()
    with bench.timed("encode again", STILL_LONG, "warm"):
        video = model.open(bench.path(STILL_LONG))
        video.encode()
    with bench.timed("find", STILL_LONG, "warm") as timing:
        timing.facts["moments"] = len(video.find(questions.STILL_QUERY))
