"""The recipe: from labels files to a saved adapter."""

import random
import statistics
import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch

from vqa.adapters.config import CONFIG_FILE, AdapterConfig
from vqa.adapters.sources import describe_source
from vqa.encoders.motion import class_names
from vqa.encoders.sampling import Sampling
from vqa.errors import InputError, LabelsError, VqaWarning
from vqa.hybrid import Hybrid
from vqa.labels import LabelledVideo, read_labels
from vqa.runtime.devices import pick
from vqa.runtime.files import check_writable
from vqa.runtime.hub import BASE_MODEL, MOTION_ENCODER, locate
from vqa.training.calibration import fit_calibration
from vqa.training.lessons import LessonWriter
from vqa.training.lora import fit_lora
from vqa.training.matcher import fit_matcher
from vqa.training.phrases import group_gestures
from vqa.training.projector import fit_projector, recognition_accuracy
from vqa.training.samples import collect_samples
from vqa.training.teacher import add_stock_replies

HELD_OUT = 0.15
LEAST_CHECKS = 5  # Held-out samples: fewer cannot weigh three clues.
LEAST_EXAMPLES = 3  # A rarer label is taught as a caption, and gets no action of its own.
MOST_ACTIONS = 200  # Each costs 14 kB of weights.
KEYFRAME_RATE = 1.0  # Without a motion stream, nothing is seen between frames this far apart.


@dataclass(frozen=True)
class TrainingReport:
    folder: Path
    training_samples: int
    held_out_samples: int
    first_loss: float
    last_loss: float
    action_accuracy: float | None  # on held-out videos


def train(
    labels: str | Path | Sequence[str | Path],
    output: str | Path,
    *,
    model: str | Path = BASE_MODEL,
    encoder: str | Path | None = MOTION_ENCODER,
    steps: int = 250,
    phrases: int = 3000,
    seed: int = 0,
    device: str | None = None,
) -> TrainingReport:
    """Fit a new adapter and write it to `output`. With `encoder=None` it reads keyframes alone."""
    if steps < 1 or phrases < 1:
        raise InputError(f"steps and phrases must be at least 1, not {steps} and {phrases}")
    paths = [labels] if isinstance(labels, str | Path) else labels
    videos = [video for path in paths for video in read_labels(Path(path))]
    if missing := [video.video for video in videos if not video.video.is_file()]:
        raise LabelsError(f"{len(missing)} labelled videos are missing, such as {missing[0]}")
    check_writable(Path(output) / CONFIG_FILE)

    torch.manual_seed(seed)
    rng = random.Random(seed)
    fitting, held_out = split_by_group(videos, rng)
    hybrid = Hybrid(_new_config(fitting, model, encoder), None, pick(device))
    samples, checks = collect_samples(fitting, hybrid, seed), collect_samples(held_out, hybrid, seed)
    if not samples:
        raise LabelsError(
            f"{', '.join(map(str, paths))}: nothing to learn from; add events, captions or questions"
        )
    add_stock_replies(hybrid, samples, random.Random(seed))
    accuracy = None
    if encoder:
        fit_projector(hybrid, samples)
        accuracy = recognition_accuracy(hybrid, checks)
        fit_matcher(hybrid, phrases, random.Random(seed))
    if len(checks) < LEAST_CHECKS:
        warnings.warn(
            "too few videos to hold some out, so find's scores will be overconfident", VqaWarning, 2
        )
    trials = checks if len(checks) >= LEAST_CHECKS else [*samples, *checks]
    calibration = fit_calibration(hybrid, trials, random.Random(seed))
    losses = fit_lora(hybrid, LessonWriter(samples, encoder is not None, rng), steps)
    hybrid.adapter.config = hybrid.config.model_copy(update={"calibration": calibration})
    hybrid.adapter.save(Path(output))
    tenth = max(1, steps // 10)
    first, last = statistics.mean(losses[:tenth]), statistics.mean(losses[-tenth:])
    return TrainingReport(Path(output), len(samples), len(checks), first, last, accuracy)


def split_by_group(
    videos: Sequence[LabelledVideo], rng: random.Random
) -> tuple[list[LabelledVideo], list[LabelledVideo]]:
    """Return the videos to fit on, and those held out. No group is on both sides."""
    groups = [video.group or str(video.video) for video in videos]
    distinct = list(dict.fromkeys(groups))
    held = set(rng.sample(distinct, round(HELD_OUT * len(distinct))))
    pairs = list(zip(videos, groups, strict=True))
    return [video for video, group in pairs if group not in held], [
        video for video, group in pairs if group in held
    ]


def _new_config(
    videos: Sequence[LabelledVideo], model: str | Path, encoder: str | Path | None
) -> AdapterConfig:
    base_model = describe_source(model)
    if encoder is None:
        return AdapterConfig(base_model=base_model, encoder=None, sampling=Sampling(track_rate=KEYFRAME_RATE))
    counts = Counter(event.label for video in videos for event in video.events if not event.is_point)
    source = describe_source(encoder)
    return AdapterConfig(
        base_model=base_model,
        encoder=source,
        sampling=Sampling(),
        actions=tuple(
            sorted(label for label, count in counts.most_common(MOST_ACTIONS) if count >= LEAST_EXAMPLES)
        ),
        gestures=group_gestures(class_names(locate(encoder))),
    )
