"""llama.cpp on the short clip, as a new process. Its own environment variables choose its backend."""

import psutil
from PIL import Image

from benchmarks.base_model import tokens_in
from benchmarks.bench import Bench, time_process
from benchmarks.catalogue import SHORT
from vqa.eval.systems.prompts import stamp
from vqa.eval.systems.sampling import Sampled
from vqa.media import open_footage
from vqa.results import Span

SIZE = (512, 512)  # The tower's own. It reads no video, so it is handed these pictures for free.


def run(bench: Bench) -> None:
    llama, ours = bench.settings.llama, bench.earlier("ask").timing("first answer, general", SHORT.name)
    assert llama and ours, "the ask group failed before its short clip"
    footage = open_footage(bench.path(SHORT))
    times = Sampled(name="llama").times(footage.info, Span(0, footage.info.duration))
    pictures = [bench.folder / f"{number}.png" for number in range(len(times))]
    for path, frame in zip(pictures, footage.frames_at(times, SIZE), strict=True):
        Image.fromarray(frame.pixels).save(path)

    timing = bench.timing(ours.name, SHORT)
    timing.facts["tokens"] = tokens = tokens_in(ours.text, bench.settings)
    options = {
        "--model": llama.model,
        "--mmproj": llama.tower,
        "--image": ",".join(map(str, pictures)),
        "--prompt": "".join(f"Frame from {stamp(time)}:<__media__>\n" for time in times) + str(ours.question),
        "--predict": tokens,
        "--temp": 0,
        "--threads": psutil.cpu_count(logical=False),
    }
    arguments = [part for option in options.items() for part in option]
    bench.keep(time_process(timing, llama.program, *arguments, "--ignore-eos", "--no-warmup"))
