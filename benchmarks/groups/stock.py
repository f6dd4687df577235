"""The stock VLM on the product's questions, from scratch and with its prefix kept.

Watching a video is the same work before every request, so it is timed once and added to each.
"""

from contextlib import suppress

from benchmarks import questions
from benchmarks.base_model import base_folder, tokens_in
from benchmarks.bench import Bench
from benchmarks.catalogue import MAIN, SHORT
from benchmarks.groups import ANSWERS_FROM
from benchmarks.records import Timing
from benchmarks.stock import MAKERS_SAMPLING, ExactDecoder, load_exact, watch
from benchmarks.warm_up import warm_up_footage
from vqa.eval import Unparsed
from vqa.eval.systems.prompted import PromptedViewer
from vqa.eval.systems.prompts import FOR_FRAMES, Prompt
from vqa.media import open_footage


def run(bench: Bench) -> None:
    answers = [one for group in ANSWERS_FROM["stock"] for one in bench.earlier(group).timings if one.question]
    with bench.timed("load"):
        stock = load_exact(base_folder(bench.settings))
    watch(stock, warm_up_footage()).reply(Prompt(questions.GENERAL, max_tokens=2))

    for clip in (SHORT, MAIN):
        with bench.timed("watch", clip) as watching:
            footage = open_footage(bench.path(clip))
            witness = watch(stock, footage)
        for ours in (one for one in answers if one.video == clip.name):
            prompt = Prompt(str(ours.question), max_tokens=tokens_in(ours.text, bench.settings))
            with bench.timed(f"{ours.name}, prefix kept", clip) as timing:
                timing.text, timing.facts["tokens"] = witness.reply(prompt), prompt.max_tokens
            _keep_from_scratch(bench, timing, watching)

    # The `vlm` baseline stops when it has nothing more to say.
    assert isinstance(stock.decoder, ExactDecoder)
    stock.decoder.exact = False
    viewer = PromptedViewer(footage.info, MAKERS_SAMPLING, FOR_FRAMES, lambda times: witness)
    with bench.timed("find, prefix kept", MAIN) as timing, suppress(Unparsed):
        viewer.find(questions.QUERY)
    _keep_from_scratch(bench, timing, watching)
    with bench.timed("summarize, prefix kept", MAIN) as timing, suppress(Unparsed):
        timing.facts["events"] = len(viewer.summarize().events)
    _keep_from_scratch(bench, timing, watching)


def _keep_from_scratch(bench: Bench, kept: Timing, watching: Timing) -> None:
    name = kept.name.removesuffix(", prefix kept")
    bench.keep(kept.model_copy(update={"name": name, "seconds": watching.seconds + kept.seconds}))
