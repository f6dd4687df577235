"""python -m benchmarks.library {build,time} DATA WORK: each stage writes WORK/STAGE.json."""

import argparse
import json
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import vqa
from benchmarks.library import footage
from benchmarks.library.repeats import repeats_for_free
from benchmarks.memory import PeakMemory
from vqa.features.store import FeatureStore

Note = Callable[..., None]


def build(options: argparse.Namespace, model: "vqa.Model", note: Note) -> None:
    """Encode the hour and the folder, and compare the shortlist with judging every keyframe."""
    work = options.work
    reel, events, filler = footage.cut_pieces(options.data, work, options.distinct)
    starts = footage.splice_hour(work / "hour.mp4", options.seconds, reel, events, filler)
    names = footage.fill_folder(work / "clips", options.clips, reel, events)
    (work / "queries.json").write_text(json.dumps(list(events)))
    with repeats_for_free(model.hybrid):
        video = model.open(work / "hour.mp4")
        video.encode()
        note("hour", megabytes=FeatureStore().usage().bytes / 1e6)
        for query, start in starts.items():
            event = vqa.Span(start, start + footage.EVENT)
            curve, every = video.score(query), video.find(query, exhaustive=True)
            found = curve.moments()
            note(
                query,
                windows=len(curve.windows),
                judged=sum(window.score > 0 for window in curve.windows),
                top_hit=bool(found and found[0].overlap(event)),
                exhaustive_top_hit=bool(every and every[0].overlap(event)),
                exhaustive_finds_it=any(moment.overlap(event) for moment in every),
                exhaustive=len(every),
                kept=sum(any(moment.overlap(other) for other in found) for moment in every),
            )
        library = vqa.Library(work / "clips", model)
        library.index()
        for query, name in names.items():
            found, every = (library.search(query, exhaustive=all_) for all_ in (False, True))
            note(
                f"folder: {query}",
                judged=found.judged,
                top_hit=bool(found.moments and found.moments[0].video.name == name),
                exhaustive=len(every.moments),
                kept=len({hit.video for hit in found.moments} & {hit.video for hit in every.moments}),
            )


def time_tasks(options: argparse.Namespace, model: "vqa.Model", note: Note) -> None:
    """Time the product as it is, in a process that has only loaded its models."""
    peak = PeakMemory(os.getpid())
    model.warm_up()
    queries = json.loads((options.work / "queries.json").read_text())

    def timed(name: str, work: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
        model.hybrid.language.forget_prefixes()
        wall, cpu = time.perf_counter(), time.process_time()
        result = work(*arguments, **keywords)
        note(name, seconds=time.perf_counter() - wall, cpu_seconds=time.process_time() - cpu)
        return result

    video, library = (
        timed("open", model.open, options.work / "hour.mp4"),
        vqa.Library(options.work / "clips", model),
    )
    for query in options.queries or queries:
        note("found", moments=len(timed(f"find {query}", video.find, query)))
        note("found", moments=len(timed(f"search {query}", library.search, query).moments))
    timed(f"search --top 1 {queries[0]}", library.search, queries[0], top=1)
    for question in ("What colour is the bow?", "When does a person shoot a bow?"):
        note("answer", text=timed(f"ask {question}", video.ask, question).text[:200])
    note("peak memory", gigabytes=peak.bytes / 1e9)


def main() -> None:
    stages = {"build": build, "time": time_tasks}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stage", choices=stages)
    parser.add_argument("data", type=Path, help="holds actions, new-actions, msvd and msrvtt")
    parser.add_argument("work", type=Path)
    parser.add_argument("--distinct", type=int, default=48, help="pieces in the reel; a multiple of 12")
    parser.add_argument("--seconds", type=float, default=3600)
    parser.add_argument("--clips", type=int, default=1000)
    parser.add_argument("--queries", nargs="*", help="time these, not the ten events")
    parser.add_argument("--device")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    os.environ["VQA_CACHE_DIR"] = str(options.work / "cache")
    notes = []

    def note(name: str, **facts: Any) -> None:
        notes.append({"name": name, **facts})
        print(json.dumps(notes[-1]), flush=True)
        (options.work / f"{options.stage}.json").write_text(json.dumps(notes, indent=1))

    stages[options.stage](options, vqa.load(device=options.device), note)


main()
