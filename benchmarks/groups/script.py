"""A stock script as a new process, on the question of the second `vqa ask`."""

from benchmarks.base_model import base_folder, tokens_in
from benchmarks.bench import Bench
from benchmarks.catalogue import MAIN


def run(bench: Bench) -> None:
    ours = bench.earlier("cli").timing("second vqa ask")
    assert ours, "the cli group failed before its second question"
    timing = bench.timing("stock script", MAIN)
    timing.facts["tokens"] = tokens = tokens_in(ours.text, bench.settings)
    arguments = base_folder(bench.settings), bench.path(MAIN), ours.question, tokens
    bench.keep(bench.python(timing, "-m", "benchmarks.stock_script", *arguments))
