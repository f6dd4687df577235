"""The product, as the Python groups use it."""

import time

import vqa
from benchmarks import questions
from benchmarks.bench import Bench
from benchmarks.catalogue import Clip
from benchmarks.warm_up import warm_up_footage


def loaded_model(bench: Bench) -> vqa.Model:
    with bench.timed("import and load"):
        model = vqa.load(bench.settings.adapter)
        model.warm_up()
    model.open(warm_up_footage()).ask(questions.GENERAL, ["yes", "no"])
    return model


def time_answer(
    bench: Bench,
    name: str,
    model: vqa.Model,
    clip: Clip,
    cache: str,
    question: str,
    video: vqa.Video | None = None,
) -> vqa.Video:
    """Without an open `video`, the time includes opening the file."""
    with bench.timed(name, clip, cache) as timing:
        start = time.perf_counter()

        def note(text: str) -> None:
            timing.facts.setdefault("seconds to the first word", time.perf_counter() - start)

        video = video or model.open(bench.path(clip))
        timing.question, timing.text = question, video.ask(question, on_text=note).text
    return video
