"""python -m benchmarks.library {build,recall,time} DATA WORK: each stage writes WORK/STAGE.json."""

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
QUESTIONS = (
    "What happens in the video?",
    "What colour is the bow?",
    "When does a person play golf?",
    "Is there an elephant?",
)


def build(options: argparse.Namespace, model: vqa.Model, note: Note) -> None:
    """Splice the hour and the folder, and encode them."""
    work = options.work
    if not (work / "events.json").exists():
        reel, events, filler = footage.cut_pieces(options.data, work / "pieces", options.distinct)
        starts = footage.splice_hour(work / "hour.mp4", options.seconds, reel, events, filler)
        names = footage.fill_folder(work / "clips", options.clips, reel, events)
        (work / "events.json").write_text(json.dumps({key: [starts[key], names[key]] for key in events}))
    with repeats_for_free(model.hybrid, work / "repeats"):
        model.open(work / "hour.mp4").encode()
        note("hour", megabytes=FeatureStore().usage().bytes / 1e6)
        vqa.Library(work / "clips", model).index()
        note("folder", megabytes=FeatureStore().usage().indexed_bytes / 1e6)


def recall(options: argparse.Namespace, model: vqa.Model, note: Note) -> None:
    """Compare the shortlist with judging every keyframe."""
    video, library = model.open(options.work / "hour.mp4"), vqa.Library(options.work / "clips", model)

    def compare(query: str, place: str, event: vqa.Span, **stretch: float) -> None:
        curve, every = video.score(query, **stretch), video.find(query, exhaustive=True, **stretch)
        found = curve.moments()
        note(
            query,
            place=place,
            judged_windows=sum(window.score > 0 for window in curve.windows),
            top_hit=bool(found and found[0].overlap(event)),
            exhaustive_top_hit=bool(every and every[0].overlap(event)),
            event_score=max((one.score for one in every if one.overlap(event)), default=0),
            other_scores=sorted({round(one.score, 3) for one in every if not one.overlap(event)})[::-1][:5],
            exhaustive=len(every),
            kept=sum(any(moment.overlap(other) for other in found) for moment in every),
        )

    with repeats_for_free(model.hybrid, options.work / "repeats"):
        library.index()  # The adapter may have changed.
        for query, (start, name) in _events(options).items():
            event, reel = vqa.Span(start, start + footage.EVENT), options.distinct * footage.PIECE
            compare(query, "hour", event)
            # The shortlist learns from a piece where its repeats are, so it is also scored with none.
            compare(query, "one showing", event, start=start // reel * reel, end=(start // reel + 1) * reel)
            found, every = (library.search(query, exhaustive=all_) for all_ in (False, True))
            note(
                query,
                place="folder",
                judged_keyframes=found.judged,
                top_hit=bool(found.moments and found.moments[0].video.name == name),
                exhaustive=len({hit.video for hit in every.moments}),
                kept=len({hit.video for hit in found.moments} & {hit.video for hit in every.moments}),
            )


def time_tasks(options: argparse.Namespace, model: vqa.Model, note: Note) -> None:
    """Time the product as it is, in a process that has only loaded its models."""
    peak = PeakMemory(os.getpid())
    model.warm_up()

    def timed(name: str, work: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
        model.hybrid.language.forget_prefixes()
        wall, cpu = time.perf_counter(), time.process_time()
        result = work(*arguments, **keywords)
        seconds = {"seconds": time.perf_counter() - wall, "cpu_seconds": time.process_time() - cpu}
        moments = getattr(result, "moments", result)
        told = {"moments": len(moments)} if isinstance(moments, list) else {}
        note(name, **seconds, **told, **({"text": result.text[:200]} if hasattr(result, "text") else {}))
        return result

    video = timed("open", model.open, options.work / "hour.mp4")
    library = vqa.Library(options.work / "clips", model)
    for query in options.queries or _events(options):
        timed(f"find {query}", video.find, query)
        timed(f"search {query}", library.search, query)
    for question in QUESTIONS:
        timed(f"ask {question}", video.ask, question)
    note("peak memory", gigabytes=peak.bytes / 1e9)


def _events(options: argparse.Namespace) -> dict[str, tuple[float, str]]:
    """Return each event's start in the hour, and its file in the folder."""
    return json.loads((options.work / "events.json").read_text())


def main() -> None:
    stages = {"build": build, "recall": recall, "time": time_tasks}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stage", choices=stages)
    parser.add_argument("data", type=Path, help="holds actions, new-actions, msvd and msrvtt")
    parser.add_argument("work", type=Path)
    parser.add_argument("--distinct", type=int, default=144, help="pieces in the reel; a multiple of 12")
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
