"""Train the LoRA, and the projector's tokens with it, on lessons."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import torch
from accelerate import PartialState
from accelerate.utils import reduce

from vqa.hybrid import Hybrid
from vqa.language.model import Tree
from vqa.runtime.batching import encoder_batch
from vqa.runtime.progress import tracked
from vqa.training.checkpoint import Checkpoint
from vqa.training.lessons import Lesson, LessonWriter


@dataclass(frozen=True)
class Budget:
    steps: int
    lessons: int  # in a step, over all processes
    learning_rate: float
    seed: int


def fit_lora(hybrid: Hybrid, writer: LessonWriter, budget: Budget, checkpoint: Checkpoint) -> list[float]:
    """Return the loss of each step. A lesson depends only on its number, however the run is cut or shared."""
    team = PartialState()
    trainable = [
        parameter
        for name, parameter in hybrid.adapter.named_parameters()
        if parameter.requires_grad and not name.startswith("matcher.")
    ]
    optimizer = torch.optim.AdamW(trainable, betas=(0.9, 0.98), weight_decay=0.0)
    _restore(optimizer, checkpoint.tensors)
    losses: list[float] = checkpoint.notes.setdefault("losses", [])
    for step in tracked(range(len(losses), budget.steps), "Training the LoRA"):
        if checkpoint.due and team.is_main_process:
            checkpoint.write(hybrid.adapter.weights() | _moments(optimizer))
        numbers = range(team.process_index, budget.lessons, team.num_processes)
        lessons = [writer.write(Random(f"{budget.seed} {step} {number}")) for number in numbers]
        for parameter in trainable:
            parameter.grad = torch.zeros_like(parameter)
        loss = _backward(hybrid, [lesson for lesson in lessons if lesson.turns], budget.lessons)
        losses.append(_add_up(trainable, loss, team.device) if team.num_processes > 1 else loss)
        torch.nn.utils.clip_grad_norm_(trainable, 1.0)
        warmed = min(1.0, (step + 1) / (1 + budget.steps // 20))
        cooled = (1 + math.cos(math.pi * step / budget.steps)) / 2
        optimizer.param_groups[0]["lr"] = budget.learning_rate * warmed * cooled
        optimizer.step()
    hybrid.language.forget_prefixes()
    return losses


def _backward(hybrid: Hybrid, lessons: Sequence[Lesson], in_step: int) -> float:
    size, total = encoder_batch(hybrid.compute.device), 0.0
    for first in range(0, len(lessons), size):
        replies = hybrid.language.reply_losses(
            [_laid_out(hybrid, one) for one in lessons[first : first + size]]
        )
        # Each reply counts alike, or long captions would drown the one word that names a direction.
        loss = (
            torch.stack([torch.stack([part.mean() for part in own]).mean() for own in replies]).sum()
            / in_step
        )
        loss.backward()
        total += loss.item()
    return total


def _laid_out(hybrid: Hybrid, lesson: Lesson) -> Tree:
    prompts = hybrid.language.prompts
    glimpses = [hybrid.glimpse(keyframe, view.reading, view.movement) for keyframe, view in lesson.windows]
    exchanges = [
        (prompts.question(turn.question, turn.choices), prompts.reply(turn.reply)) for turn in lesson.turns
    ]
    return prompts.video(glimpses), exchanges


def _add_up(parameters: Sequence[torch.nn.Parameter], loss: float, device: torch.device) -> float:
    """Sum the gradients and the loss over all processes. DDP would need every weight on one device."""
    parts = [
        *(parameter.grad for parameter in parameters if parameter.grad is not None),
        torch.tensor([loss]),
    ]
    total = reduce(torch.cat([part.flatten().to(device) for part in parts]), "sum")
    for part, summed in zip(parts, total.split([part.numel() for part in parts]), strict=True):
        part.copy_(summed.view_as(part))
    return parts[-1].item()


def _moments(optimizer: torch.optim.Optimizer) -> dict[str, torch.Tensor]:
    state = optimizer.state_dict()["state"]
    return {f"optimizer {number} {name}": value for number in state for name, value in state[number].items()}


def _restore(optimizer: torch.optim.Optimizer, tensors: dict[str, torch.Tensor]) -> None:
    state: dict[int, dict[str, torch.Tensor]] = {}
    for key, value in tensors.items():
        if key.startswith("optimizer "):
            _, number, name = key.split()
            state.setdefault(int(number), {})[name] = value
    optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
