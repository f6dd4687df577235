"""Train the LoRA, and the projector's tokens with it, on lessons."""

import torch
from accelerate import Accelerator
from transformers import get_cosine_schedule_with_warmup

from vqa.hybrid import Hybrid
from vqa.runtime.progress import tracked
from vqa.training.lessons import Lesson, LessonWriter

LESSONS_PER_STEP = 4
LEARNING_RATE = 4e-4


class _Pupil(torch.nn.Module):
    """The trainable parts as the one module that accelerate expects."""

    def __init__(self, hybrid: Hybrid) -> None:
        super().__init__()
        self.adapter = hybrid.adapter
        self._hybrid = hybrid

    def forward(self, lesson: Lesson) -> torch.Tensor:
        language = self._hybrid.language
        prompts = language.prompts
        prefix = prompts.video(
            [self._hybrid.glimpse(keyframe, view.encoded, view.movement) for keyframe, view in lesson.windows]
        )
        exchanges = [
            (prompts.question(turn.question, turn.choices), prompts.reply(turn.reply))
            for turn in lesson.turns
        ]
        # Each reply counts alike, or long captions would drown the one word that names a direction.
        return torch.stack([loss.mean() for loss in language.reply_losses(prefix, exchanges)]).mean()


def fit_lora(hybrid: Hybrid, writer: LessonWriter, steps: int) -> list[float]:
    """Return the loss of each step."""
    if hybrid.config.encoder:
        hybrid.adapter.matcher.requires_grad_(False)
        hybrid.adapter.projector.recognize.requires_grad_(False)
    accelerator = Accelerator(device_placement=False)
    pupil = _Pupil(hybrid)
    trainable = [parameter for parameter in pupil.parameters() if parameter.requires_grad]
    optimizer = torch.optim.AdamW(trainable, lr=LEARNING_RATE, betas=(0.9, 0.98), weight_decay=0.0)
    schedule = get_cosine_schedule_with_warmup(optimizer, steps // 20, steps)
    pupil, optimizer, schedule = accelerator.prepare(pupil, optimizer, schedule)
    losses = []
    for _ in tracked(range(steps), "Training the LoRA"):
        total = 0.0
        for lesson in [writer.write() for _ in range(LESSONS_PER_STEP)]:
            if lesson.turns:
                loss = pupil(lesson) / LESSONS_PER_STEP
                accelerator.backward(loss)
                total += loss.item()
        accelerator.clip_grad_norm_(trainable, 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        losses.append(total)
    return losses
