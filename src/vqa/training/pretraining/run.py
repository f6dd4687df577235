"""From unlabelled videos to a folder that `--encoder` takes."""

import json
import math
import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import safetensors.torch
import torch

from vqa.encoders.motion import kind_of, locate_encoder
from vqa.encoders.pixels import PROCESSOR_FILE
from vqa.errors import Cancelled, InputError, ModelError, OutputError
from vqa.runtime.devices import Compute, device_memory, pick
from vqa.runtime.files import check_writable, write_atomically
from vqa.runtime.hub import revision_of
from vqa.runtime.progress import tracked
from vqa.training.pretraining.alterations import Alterations
from vqa.training.pretraining.footage import Corpus, list_videos
from vqa.training.pretraining.masking import Masking
from vqa.training.pretraining.objective import Objective
from vqa.training.pretraining.trainer import Trainer

STATE_FILE = "unfinished.pt"
SAVE_EVERY = 120.0  # Seconds.
MARGIN = 1.25  # Frames are kept this much larger than the encoder's, so that a crop stays sharp.
DEFAULT_STEPS = 2000
NEW_WIDTH, NEW_LAYERS = 256, 6
_TICKS = 100


@dataclass(frozen=True)
class PretrainingReport:
    folder: Path
    videos: int
    footage_seconds: float
    steps: int
    resumed_at: int  # 0 for a run that was never interrupted
    first_loss: float
    last_loss: float


def pretrain(
    videos: str | Path | Sequence[str | Path],
    output: str | Path,
    *,
    start: str | Path | None = None,
    steps: int | None = None,
    minutes: float | None = None,
    batch: int = 16,
    frames: int | None = None,
    size: int | None = None,
    width: int | None = None,
    layers: int | None = None,
    learning_rate: float | None = None,
    memory: float = 2.0,
    seed: int = 0,
    device: str | None = None,
) -> PretrainingReport:
    """Train the VideoMAE or SlowFast `start`, or a new VideoMAE, until `steps` or `minutes` run out.

    At most `memory` GB of frames are held at a time. Called again after an interruption, it carries on.
    """
    shape = {"frames": frames, "size": size, "width": width, "layers": layers}
    amounts = shape | {"batch": batch, "memory": memory, "learning rate": learning_rate}
    for name, amount in (amounts | {"steps": steps, "minutes": minutes}).items():
        if amount is not None and not 0 < amount < math.inf:
            raise InputError(f"{name} must be above 0, not {amount}")
    paths = list_videos([Path(videos)] if isinstance(videos, str | Path) else [Path(path) for path in videos])
    folder, compute = Path(output), pick(device)
    state = folder / STATE_FILE
    _check_unused(folder)

    torch.manual_seed(seed)
    checkpoint = None if start is None else locate_encoder(start)
    with device_memory():
        objective = _objective(checkpoint, replace(compute, dtype=torch.float32, int8=False), **shape)
        objective.rate = learning_rate or objective.rate
        corpus = Corpus(paths, round(objective.size * MARGIN), memory * 1e9, seed)
        recipe = shape | {
            "start": checkpoint and revision_of(checkpoint),
            "set of videos": list(map(str, paths)),
        }
        trainer = Trainer(objective, compute, batch, seed, recipe)
        if state.exists():
            trainer.resume(state)
        resumed_at = len(trainer.losses)
        most_steps = steps or (math.inf if minutes else DEFAULT_STEPS)
        most_seconds = 60 * (minutes or math.inf)
        try:
            _train(
                trainer,
                corpus,
                compute,
                state,
                lambda: max(len(trainer.losses) / most_steps, trainer.seconds / most_seconds),
            )
        except KeyboardInterrupt, Cancelled:
            if trainer.losses:
                trainer.save(state)
            raise
    _save(objective, folder)
    state.unlink(missing_ok=True)
    tenth = max(1, len(trainer.losses) // 10)
    first, last = statistics.mean(trainer.losses[:tenth]), statistics.mean(trainer.losses[-tenth:])
    return PretrainingReport(
        folder, corpus.videos, corpus.seconds, len(trainer.losses), resumed_at, first, last
    )


def _check_unused(folder: Path) -> None:
    check_writable(folder / STATE_FILE)
    taken = [
        name for name in ("config.json", "model.safetensors", PROCESSOR_FILE) if (folder / name).exists()
    ]
    if taken and not (folder / STATE_FILE).exists():
        raise OutputError(f"{folder} already holds a {taken[0]}; choose a new folder, so that it is not lost")


def _objective(
    start: Path | None,
    compute: Compute,
    frames: int | None,
    size: int | None,
    width: int | None,
    layers: int | None,
) -> Objective:
    if start is not None and (width or layers):
        raise InputError(f"{start} has its own width and layers; they can be set only for a new VideoMAE")
    if start is None or kind_of(start) == "videomae":
        return Masking(start, compute, frames, size, width or NEW_WIDTH, layers or NEW_LAYERS)
    if kind_of(start) == "slowfast":
        return Alterations(start, compute, frames, size)
    raise ModelError(f"{start} cannot be pretrained here: start from a VideoMAE, a SlowFast or a ResNet")


def _train(
    trainer: Trainer, corpus: Corpus, compute: Compute, state: Path, progress: Callable[[], float]
) -> None:
    """Give each round of the corpus an equal share of the run."""
    held, stretches, saved = -1, None, trainer.seconds
    for tick in tracked(range(int(progress() * _TICKS), _TICKS), "Pretraining"):
        while (done := progress()) < (tick + 1) / _TICKS:
            if stretches is None or int(done * corpus.rounds) != held:
                held, stretches = int(done * corpus.rounds), None  # Lets go of the old frames first.
                stretches = corpus.decode(held, compute.device)
            began = time.monotonic()
            trainer.step(stretches, done)
            trainer.seconds += time.monotonic() - began
            if trainer.seconds > saved + SAVE_EVERY:
                trainer.save(state)
                saved = trainer.seconds


def _save(objective: Objective, folder: Path) -> None:
    """The config goes last: without it the folder is no model."""
    weights = {name: value.cpu().contiguous() for name, value in objective.network.state_dict().items()}
    write_atomically(folder / "model.safetensors", safetensors.torch.save(weights, {"format": "pt"}))
    write_atomically(folder / PROCESSOR_FILE, json.dumps(objective.scaling, indent=1) + "\n")
    write_atomically(folder / "config.json", json.dumps(objective.config, indent=1) + "\n")
