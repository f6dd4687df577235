"""python -m benchmarks.library {build,recall,time} DATA WORK: each stage writes WORK/STAGE.json."""

import argparse
import json
import os
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import nullcontext, suppress
from itertools import product
from pathlib import Path
from typing import Any
from unittest.mock import patch

import vqa
from benchmarks.library import footage
from benchmarks.library.recall import Hour
from benchmarks.library.repeats import repeats_for_free
from benchmarks.memory import PeakMemory
from vqa.features.plan import CHUNK_SECONDS
from vqa.features.store import FeatureStore
from vqa.library import Search

Note = Callable[..., None]
QUESTIONS = (
    "What happens in the video?",
    "What colour is the bow?",
    "When does a person play golf?",
    "Is there an elephant?",
)
COMMON_QUERIES = ("a child", "a person exercises")  # Each recurs in the reel.


def build(options: argparse.Namespace, model: vqa.Model, note: Note) -> None:
    """Splice the hour and the folder, and encode them."""
    work = options.work
    if not (work / "events.json").exists():
        reel, events, filler = footage.cut_pieces(options.data, work / "pieces", options.distinct)
        starts = footage.splice_hour(work / "hour.mp4", options.seconds, reel, events, filler)
        names = footage.fill_folder(work / "clips", options.clips, reel, events)
        (work / "events.json").write_text(json.dumps({key: [starts[key], names[key]] for key in events}))
    fresh, reel_seconds = not list(work.glob("repeats*")), options.distinct * footage.PIECE
    model.warm_up()
    with repeats_for_free(model.hybrid, work / "repeats"):
        video, began = model.open(work / "hour.mp4"), time.process_time()

        def note_rate(progress: vqa.Progress) -> None:
            """Nothing repeats in the reel's first showing, so that costs what any busy footage does."""
            if progress.stage == "Encoding the video" and progress.done * CHUNK_SECONDS == reel_seconds:
                note("first showing", footage_seconds=reel_seconds, cpu_seconds=time.process_time() - began)

        with vqa.on_progress(note_rate) if fresh else nullcontext():
            video.encode()
        note("hour", megabytes=FeatureStore().usage().bytes / 1e6)
        vqa.Library(work / "clips", model).index()
        note("folder", megabytes=FeatureStore().usage().indexed_bytes / 1e6)


def recall(options: argparse.Namespace, model: vqa.Model, note: Note) -> None:
    """Search the hour, and then its distinct footage alone, where no verdict tells about a repeat."""
    peak, hour = (
        PeakMemory(os.getpid()),
        Hour(model.hybrid, options.work / "hour.mp4", options.work / "verdicts.json"),
    )
    events = {query: vqa.Span(start, start + footage.EVENT) for query, (start, _) in _events(options).items()}
    places = {
        "hour": [vqa.Span(0, options.seconds)],
        "no repeats": [vqa.Span(0, options.distinct * footage.PIECE), *events.values()],
    }
    totals: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for query, (place, stretches) in product([*events, *COMMON_QUERIES], places.items()):
        for facts in hour.compare(query, stretches, events.get(query)):
            note(query, place=place, **facts)
            totals[place, facts.pop("way")].update({name: int(count) for name, count in facts.items()})
    for (place, way), sums in totals.items():
        note("all queries", place=place, way=way, **sums)
    note("peak memory", gigabytes=peak.bytes / 1e9)


@patch("vqa.language.model.PREFIX_TOKENS", 0)  # Or a repeated keyframe would be judged at a discount.
def time_tasks(options: argparse.Namespace, model: vqa.Model, note: Note) -> None:
    """Time the product as it is, in a process that has only loaded its models."""
    peak = PeakMemory(os.getpid())
    model.warm_up()

    def timed(name: str, work: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
        wall, cpu, result = time.perf_counter(), time.process_time(), None

        def watch(_: vqa.Progress) -> None:
            if time.perf_counter() - wall > options.give_up:
                raise vqa.Cancelled

        with suppress(vqa.Cancelled), vqa.on_progress(watch):
            result = work(*arguments, **keywords)
        seconds = {"seconds": time.perf_counter() - wall, "cpu_seconds": time.process_time() - cpu}
        note(name, **seconds, **_told(result))
        return result

    video = timed("open", model.open, options.work / "hour.mp4")
    library = vqa.Library(options.work / "clips", model)
    for query in options.queries or _events(options):
        timed(f"find {query}", video.find, query)
        timed(f"search {query}", library.search, query)
        timed(f"search --top 1 {query}", library.search, query, top=1)
    for question in QUESTIONS:
        timed(f"ask {question}", video.ask, question)
    note("peak memory", gigabytes=peak.bytes / 1e9)


def _told(result: Any) -> dict[str, Any]:
    match result:
        case None:
            return {"gave up": True}
        case vqa.Answer():
            return {"text": result.text[:200]}
        case Search():
            return {"judged": result.judged, "first": [hit.video.name for hit in result.moments[:3]]}
        case list():
            return {"first": [moment.start for moment in result[:3]]}
    return {}


def _events(options: argparse.Namespace) -> dict[str, tuple[float, str]]:
    """Return each event's start in the hour, and its file in the folder."""
    return json.loads((options.work / "events.json").read_text())


def main() -> None:
    stages = {"build": build, "recall": recall, "time": time_tasks}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stage", choices=stages)
    parser.add_argument("data", type=Path, help="holds actions, new-actions, msvd and msrvtt")
    parser.add_argument("work", type=Path)
    parser.add_argument("--distinct", type=int, default=24, help="pieces in the reel; a multiple of 12")
    parser.add_argument("--seconds", type=float, default=3600)
    parser.add_argument("--clips", type=int, default=1000)
    parser.add_argument("--queries", nargs="*", help="time these, not the ten events")
    parser.add_argument(
        "--give-up", type=float, default=60, help="seconds after which a timed task is stopped"
    )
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
