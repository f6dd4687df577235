"""The command line: each command as a new process."""

import json

from benchmarks import questions
from benchmarks.bench import Bench
from benchmarks.catalogue import LONG, MAIN, SHORT, SHORT_4K, Clip
from benchmarks.records import Timing

LIGHT_RUNS = 3


def run(bench: Bench) -> None:
    def light(name: str, clip: Clip | None, *arguments: object) -> None:
        timing = bench.python(bench.timing(name, clip), "-m", "vqa", *arguments, runs=LIGHT_RUNS)
        bench.keep(timing.model_copy(update={"text": None}))

    def task(name: str, clip: Clip, cache: str, command: str, *arguments: object) -> Timing:
        options = [*arguments, "--json", *bench.settings.model_options]
        return bench.python(bench.timing(name, clip, cache), "-m", "vqa", command, bench.path(clip), *options)

    light("vqa --help", None, "--help")
    for clip in (SHORT, LONG):
        light("vqa info", clip, "info", bench.path(clip))
    light("vqa frame", MAIN, "frame", bench.path(MAIN), 1.5, "-o", bench.folder / "frame.png")

    for name, cache, question in (
        ("vqa ask", "cold", questions.GENERAL),
        ("second vqa ask", "warm", questions.GENERAL_AGAIN),
    ):
        timing = task(name, MAIN, cache, "ask", question)
        timing.question, timing.text = question, json.loads(str(timing.text))["answer"]
        bench.keep(timing)
    clips = ["--min-score", 0, "--clips", bench.folder / "clips"]
    bench.keep(task("vqa find --clips", SHORT, "cold", "find", questions.QUERY, *clips))
    bench.keep(task("vqa summarize", SHORT, "partial", "summarize"))
    bench.keep(task("vqa caption", SHORT_4K, "cold", "caption"))
