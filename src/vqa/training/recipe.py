"""Training from end to end: from labels files to a saved adapter."""

import hashlib
import statistics
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from random import Random
from typing import Any

import torch
from accelerate import PartialState
from accelerate.utils import gather_object

from vqa.adapters.config import CONFIG_FILE, Calibration
from vqa.errors import LabelsError, VqaWarning
from vqa.hybrid import Hybrid
from vqa.labels import LabelledVideo, read_labels
from vqa.runtime.devices import pick
from vqa.runtime.files import check_writable
from vqa.runtime.hub import MOTION_ENCODER
from vqa.runtime.progress import tracked
from vqa.training.calibration import fit_calibration
from vqa.training.checkpoint import Checkpoint
from vqa.training.checkup import Tally, check
from vqa.training.lessons import LessonWriter
from vqa.training.lora import Budget, fit_lora
from vqa.training.matcher import fit_matcher
from vqa.training.projector import fit_projector, recognition_accuracy, remembered_views
from vqa.training.samples import Sample, Sampler, add_keyframes
from vqa.training.settings import Recipe, make_recipe
from vqa.training.split import split_by_group
from vqa.training.start import find_parent, start_hybrid
from vqa.training.teacher import add_stock_replies

LEAST_CHECKS = 5  # Held-out samples: fewer cannot weigh the clues.
LEAST_SHOWN = 40  # Samples that lessons are drawn from, however short the run.

File = str | Path


@dataclass(frozen=True)
class TrainingReport:
    folder: Path
    training_samples: int
    held_out_samples: int
    first_loss: float
    last_loss: float
    action_accuracy: float | None  # on held-out videos
    before: Tally = field(default_factory=dict)
    after: Tally = field(default_factory=dict)
    started_from: Path | None = None
    resumed_at: int = 0  # the step at which a killed run went on


def train(
    labels: File | Sequence[File] = (),
    output: File = "adapter",
    *,
    recipe: File | None = None,
    data: File | None = None,
    device: str | None = None,
    **settings: Any,
) -> TrainingReport:
    """Fit an adapter and write it to `output`. `settings` are a recipe's, and overrule its file.

    With `encoder=None` the adapter reads keyframes alone.
    """
    if settings.get("encoder", MOTION_ENCODER) is None:
        settings["motion"] = False
    given = {name: str(value) if isinstance(value, Path) else value for name, value in settings.items()}
    given["labels"] = [labels] if isinstance(labels, str | Path) else list(labels) or None
    plan = make_recipe(Path(recipe) if recipe else None, Path(data) if data else None, given)
    videos = _read_videos(plan)
    check_writable(Path(output) / CONFIG_FILE)
    return _train(plan, videos, Path(output), device)


def _read_videos(recipe: Recipe) -> list[LabelledVideo]:
    videos = [video for path in recipe.labels for video in read_labels(path)]
    if missing := [video.video for video in videos if not video.video.is_file()]:
        raise LabelsError(f"{len(missing)} labelled videos are missing, such as {missing[0]}")
    useful = [v for v in videos if v.captions or v.questions or any(e.duration for e in v.events)]
    if not useful:
        raise LabelsError(
            f"{', '.join(map(str, recipe.labels))}: nothing to learn from; add captions, questions or "
            "events that last (`vqa teach` learns point events)"
        )
    return useful


def _train(recipe: Recipe, videos: list[LabelledVideo], output: Path, device: str | None) -> TrainingReport:
    team, seed = PartialState(), recipe.seed
    parent = find_parent(recipe)
    torch.manual_seed(seed)
    fitting, held_out = split_by_group(videos, recipe.held_out, Random(seed))
    shared = str(team.device) if team.num_processes > 1 else None
    hybrid = start_hybrid(recipe, parent, fitting, pick(device or shared))
    checkpoint = Checkpoint.open(
        output, _run_name(recipe, videos, hybrid, parent.config.weights if parent else None)
    )
    notes, labels = checkpoint.notes, sorted({event.label for video in videos for event in video.events})
    resumed_at = len(notes.get("losses", ()))

    samples = _collect(Sampler(hybrid, fitting, recipe), fitting)
    checks = _collect(Sampler(hybrid, [], recipe), held_out)
    if not samples:
        raise LabelsError(f"{recipe.labels[0]}: every event starts after its video ends")
    if "before" not in notes:
        notes["before"] = check(hybrid, held_out, labels, seed) if team.is_main_process else {}
    remembered = remembered_views(hybrid) if recipe.motion else []
    if recipe.motion:
        fit_projector(hybrid, samples, Random(seed))
    if checkpoint.tensors:
        hybrid.adapter.set_weights(checkpoint.tensors)
    else:
        if recipe.motion:
            known = parent.config.actions if parent else None
            fit_matcher(hybrid, known, recipe.phrases, Random(seed))
        # A parent's weights come from hundreds of held-out videos, and hold for any action.
        calibration = hybrid.config.calibration if parent else _calibrated(hybrid, samples, checks, seed)
        notes["calibration"] = calibration.model_dump()
    hybrid.config = hybrid.adapter.config = hybrid.config.model_copy(
        update={
            "calibration": Calibration(**notes["calibration"]),
            "remembered": len(hybrid.adapter.projector.memory) if recipe.motion else 0,
        }
    )

    budget = _budget(recipe, len(samples), continues=bool(parent))
    writer = LessonWriter(_for_lessons(hybrid, samples, budget), hybrid.config, remembered)
    losses = fit_lora(hybrid, writer, budget, checkpoint)
    after: Tally = {}
    if team.is_main_process:
        hybrid.adapter.save(output)
        after = check(hybrid, held_out, labels, seed)
        checkpoint.path.unlink(missing_ok=True)
    tenth = max(1, len(losses) // 10)
    return TrainingReport(
        output,
        len(samples),
        len(checks),
        statistics.mean(losses[:tenth]),
        statistics.mean(losses[-tenth:]),
        recognition_accuracy(hybrid, checks),
        notes["before"],
        after,
        parent.folder if parent else None,
        resumed_at,
    )


def _collect(sampler: Sampler, videos: list[LabelledVideo]) -> list[Sample]:
    """Each process encodes its share, and all get every sample, in the labels' order."""
    team = PartialState()
    own = list(enumerate(videos))[team.process_index :: team.num_processes]
    numbered = [(number, sampler.samples(video)) for number, video in tracked(own, "Encoding the videos")]
    return [
        sample
        for _, samples in sorted(gather_object(numbered), key=lambda pair: pair[0])
        for sample in samples
    ]


def _for_lessons(hybrid: Hybrid, samples: list[Sample], budget: Budget) -> list[Sample]:
    """Pick about as many samples as the lessons could show, as the stock model's replies are dear."""
    team, most = PartialState(), max(LEAST_SHOWN, budget.steps * budget.lessons // 2)
    shown = Random(budget.seed).sample(samples, min(len(samples), most))
    # A second round finds the other processes' shares in the cache.
    for share in (shown[team.process_index :: team.num_processes], shown)[: team.num_processes]:
        add_keyframes(hybrid, share)
        add_stock_replies(hybrid, share)
        team.wait_for_everyone()
    return shown


def _calibrated(hybrid: Hybrid, samples: list[Sample], checks: list[Sample], seed: int) -> Calibration:
    if len(checks) >= LEAST_CHECKS:
        return fit_calibration(hybrid, checks, Random(seed))
    warnings.warn("too few videos to hold some out, so find's scores will be overconfident", VqaWarning, 2)
    return fit_calibration(hybrid, [*samples, *checks], Random(seed))


def _budget(recipe: Recipe, samples: int, continues: bool) -> Budget:
    """An adapter that already reads motion needs fewer and smaller steps, and forgets with more."""
    steps = min(max(2 * samples, 20), 100) if continues else 250
    rate = 2e-4 if continues else 4e-4
    return Budget(recipe.steps or steps, recipe.lessons, recipe.learning_rate or rate, recipe.seed)


def _run_name(recipe: Recipe, videos: list[LabelledVideo], hybrid: Hybrid, parent: str | None) -> str:
    stamps = [(status.st_size, status.st_mtime_ns) for status in (video.video.stat() for video in videos)]
    return hashlib.sha256(
        repr((version("motion-vqa"), recipe, videos, stamps, hybrid.config, parent)).encode()
    ).hexdigest()
