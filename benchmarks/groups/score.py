"""Score a file of predictions, with intervals and the report, from the command line and from Python."""

import json
import random
from pathlib import Path

from benchmarks.bench import Bench
from vqa.eval import evaluate

QUERIES, QUICK_QUERIES = 1000, 20
CANDIDATES = 10


def run(bench: Bench) -> None:
    count = QUICK_QUERIES if bench.settings.quick else QUERIES
    labels, predictions = _write_files(bench.folder, count)
    arguments = labels, "--predictions", predictions, "-o", bench.folder / "command"
    timing = bench.python(bench.timing(f"vqa eval, {count} queries"), "-m", "vqa", "eval", *arguments)
    bench.keep(timing.model_copy(update={"text": None}))
    with bench.timed(f"evaluate, {count} queries"):
        evaluate(labels, predictions=predictions, output=bench.folder / "python")


def _write_files(folder: Path, count: int) -> tuple[Path, Path]:
    chance = random.Random(0)

    def span() -> dict[str, float]:
        start = chance.uniform(0, 50)
        return {"start": start, "end": start + chance.uniform(1, 10)}

    labels, predictions = [], []
    for number in range(count):
        video, query = f"{number}.mp4", f"action {number}"
        moments = [span() | {"score": 1 / (1 + rank)} for rank in range(CANDIDATES)]
        labels.append({"video": video, "events": [span() | {"label": query}]})
        predictions.append({"video": video, "query": query, "moments": moments})
    paths = folder / "labels.jsonl", folder / "predictions.jsonl"
    for path, rows in zip(paths, (labels, predictions), strict=True):
        path.write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    return paths
