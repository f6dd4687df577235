"""Python: one busy minute, the measure for the long video."""

from benchmarks import questions
from benchmarks.bench import Bench
from benchmarks.catalogue import MINUTE, Clip
from benchmarks.product import loaded_model, time_answer


def run(bench: Bench, clip: Clip = MINUTE) -> None:
    model = loaded_model(bench)
    with bench.timed("encode", clip, "cold"):
        video = model.open(bench.path(clip))
        video.encode()
    time_answer(bench, "first answer, general", model, clip, "warm", questions.GENERAL, video)
