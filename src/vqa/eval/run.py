"""An evaluation from end to end: check everything, ask each system in turn, score, report."""

import gc
import json
import platform
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import asdict, replace
from functools import partial
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import Any

from vqa.errors import InputError
from vqa.eval import meaning
from vqa.eval.case import Replies
from vqa.eval.compare import compare
from vqa.eval.glimpses import Glimpses
from vqa.eval.imported import Imported, read_predictions
from vqa.eval.predict import Remote, predict
from vqa.eval.prediction import Request
from vqa.eval.report.page import render_page
from vqa.eval.report.tables import render_markdown
from vqa.eval.scores import Results, SystemRecord
from vqa.eval.sets import LabelSet, pool, prepare, requests_by_video
from vqa.eval.statistics import RESAMPLES
from vqa.eval.store import Store
from vqa.eval.suite import pooled_name, with_suite
from vqa.eval.system import System
from vqa.eval.tasks import TASKS, pick_tasks
from vqa.labels import LabelledVideo, read_labels
from vqa.runtime.cluster import connected
from vqa.runtime.files import sole_writer, write_atomically

File = str | PathLike[str]

DEFAULT_SYSTEMS = ("hybrid", "vlm", "blind")
_PACKAGES = ("motion-vqa", "torch", "transformers", "peft", "sentence-transformers", "av", "numpy")


def evaluate(
    labels: File | Sequence[File] = (),
    systems: str | System | Sequence[str | System] | None = None,
    *,
    output: File,
    predictions: File | Sequence[File] = (),
    suite: str | None = None,
    videos: File | None = None,
    tasks: str | Sequence[str] | None = None,
    limit: int | None = None,
    seed: int = 0,
    ray: str | None = None,
) -> Results:
    """Score systems, and files of predictions, against labels. The first is compared with the rest.

    `output` gets results.json, results.md, report.html, and the predictions that a later run resumes from.
    `ray` is the address of a Ray cluster to spread the videos over.
    """
    if limit is not None and limit < 1:
        raise InputError(f"the limit must be at least 1, not {limit}")
    if seed < 0:
        raise InputError(f"the seed must be 0 or more, not {seed}")
    output, files = Path(output), [Path(file) for file in _listed(predictions)]
    picked = pick_tasks(_listed(tasks))
    paths = [Path(file) for file in _listed(labels)]
    if not paths and suite is None:
        raise InputError("name a labels file, or a suite such as --suite motion")
    listed = {name: read_labels(path, videos) for name, path in _named(paths).items()}
    specs = _listed(systems) or ([] if files else DEFAULT_SYSTEMS)
    if ray and not all(isinstance(spec, str) for spec in specs):
        raise InputError("Ray's workers make their own systems, so name each one, as in module:factory")
    waiting = [_made(spec) for spec in specs]

    lock = sole_writer(output / ".lock", f"another evaluation is writing to {output}")
    with lock, connected(ray) if ray else nullcontext() as cluster:
        remotes = [Remote(cluster, partial(_made, spec)) if cluster else None for spec in specs]
        if suite is not None:
            listed = with_suite(suite, listed, output / "suite", seed)
        glimpses = Glimpses(output / "cache")
        sets = [
            prepare(name, found, picked, glimpses, needs_videos=bool(waiting), limit=limit, seed=seed)
            for name, found in listed.items()
        ]
        imported = [_imported(file, listed, sets) for file in files]
        imported = _told_apart(imported, files, [system.name for system in waiting])
        _refuse_twins([system.name for system in waiting] + [one.name for one in imported])
        described = {system.name: system.describe() for system in waiting}
        replies = _ask_in_turn(waiting, remotes, described, requests_by_video(sets), output / "predictions")
        for one in imported:
            replies[one.name] = one.replies
            described[one.name] = one.settings | {"unmatched predictions": one.unmatched}

        judge = meaning.Meaning(output / "cache" / "sentences.npz")
        comparisons = [compare(one, replies, judge, seed) for one in sets]
        scores = [comparison.scores for comparison in comparisons]
        if len(sets) > 1:
            pooled = pool(pooled_name(suite), sets, picked)
            scores.append(compare(pooled, replies, judge, seed).scores)
        judge.save()

        records = [SystemRecord(name, described[name], _seconds(replies[name])) for name in replies]
        settings = {"labels": list(map(str, paths)), "suite": suite, "tasks": list(picked), "limit": limit}
        results = Results(scores, records, settings | _scoring_settings(seed), _versions())
        write_atomically(output / "results.json", json.dumps(asdict(results), indent=1) + "\n")
        write_atomically(output / "results.md", render_markdown(results))
        write_atomically(output / "report.html", render_page(results, comparisons, glimpses))
    return results


def _listed(given: Any) -> list[Any]:
    if given is None:
        return []
    return list(given) if isinstance(given, Sequence) and not isinstance(given, str) else [given]


def _named(paths: list[Path]) -> dict[str, Path]:
    """Name each file by its folder too, since so many are called test.jsonl."""
    unique = {path.resolve(): path for path in paths}
    short = {f"{full.parent.name}/{full.name}": path for full, path in unique.items()}
    return short if len(short) == len(unique) else {path.as_posix(): path for path in unique.values()}


def _made(system: str | System) -> System:
    if not isinstance(system, str):
        return system
    from vqa.eval.systems import make_system  # Scoring saved predictions needs none of their imports.

    return make_system(system)


def _imported(file: Path, listed: Mapping[str, list[LabelledVideo]], sets: list[LabelSet]) -> Imported:
    """Match against every label, sampled or not, so that only true strays count as unmatched."""
    whole = [
        LabelSet(name, videos, {task: TASKS[task].requests(videos) for task in TASKS}, [], [])
        for name, videos in listed.items()
    ]
    measured_last = [labels for one in (*whole, *sets) for labels in one.videos]
    return read_predictions(file, measured_last, requests_by_video(whole))


def _told_apart(imported: list[Imported], files: list[Path], taken: list[str]) -> list[Imported]:
    """Two runs of one system save their predictions under one name, so add the file to it."""
    names = taken + [one.name for one in imported]
    return [
        replace(one, name=f"{one.name} ({file.as_posix()})") if names.count(one.name) > 1 else one
        for one, file in zip(imported, files, strict=True)
    ]


def _refuse_twins(names: list[str]) -> None:
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"two systems are called {name!r}; leave one out, or rename it")


def _ask_in_turn(
    waiting: list[System],
    remotes: Sequence[Remote | None],
    described: Mapping[str, dict[str, Any]],
    wanted: dict[Path, list[Request]],
    folder: Path,
) -> dict[str, Mapping[Path, Replies]]:
    """Empty `waiting`, so that each system's weights are freed before the next one's load."""
    ours = {"motion-vqa": version("motion-vqa")}
    stores = {name: Store(folder, name, settings | ours) for name, settings in described.items()}
    replies: dict[str, Mapping[Path, Replies]] = {}
    for (name, store), remote in zip(stores.items(), remotes, strict=True):
        replies[name] = predict(waiting.pop(0), wanted, store, remote)
        gc.collect()
    return replies


def _seconds(replies: Mapping[Path, Replies]) -> float:
    # Two of a benchmark's queries can share one reply.
    distinct = {id(reply): reply for theirs in replies.values() for reply in theirs.values()}
    return round(sum(reply.seconds for reply in distinct.values()), 3)


def _scoring_settings(seed: int) -> dict[str, Any]:
    judge = {"model": meaning.MODEL, "revision": meaning.REVISION, "threshold": meaning.THRESHOLD}
    return {"seed": seed, "resamples": RESAMPLES, "meaning": judge}


def _versions() -> dict[str, str]:
    machine = {"python": platform.python_version(), "platform": platform.platform()}
    return {package: version(package) for package in _PACKAGES} | machine
