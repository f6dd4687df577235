"""Python: a first question that names a thing, then every other feature on the encoded video."""

from benchmarks import questions
from benchmarks.bench import Bench
from benchmarks.catalogue import MAIN
from benchmarks.product import loaded_model, time_answer
from vqa.results import Span


def run(bench: Bench) -> None:
    model = loaded_model(bench)
    video = time_answer(bench, "first answer, names a thing", model, MAIN, "cold", questions.THING)
    time_answer(bench, "follow-up, names a thing", model, MAIN, "warm", questions.THING_AGAIN, video)
    with bench.timed("first find", MAIN, "partial"):
        video.find(questions.STILL_QUERY)
    video.encode()
    with bench.timed("find", MAIN, "warm"):
        video.find(questions.QUERY)
    with bench.timed("caption", MAIN, "warm") as timing:
        timing.text = video.caption()
    with bench.timed("summarize", MAIN, "warm") as timing:
        timing.facts["events"] = len(video.summarize().events)
    with bench.timed("save a tenth as a clip", MAIN):
        video.save_clips([Span(0.45 * video.info.duration, 0.55 * video.info.duration)], bench.folder)
