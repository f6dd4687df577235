"""Every prompt's layout, for training and inference alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from transformers import AutoTokenizer

from vqa.errors import ModelError
from vqa.results import Answer

Prompt = list[int | torch.Tensor]  # Token ids, and (tokens, width) embeddings.

CAPTION_REQUEST = "What happens? Answer in one short sentence."
SHOWS = 'Does this picture show "{}"? Answer yes or no.'


@dataclass(frozen=True)
class Glimpse:
    """One window as the language model is shown it. Any part may be left out."""

    keyframe: torch.Tensor | None = None  # (tokens, width)
    motion: torch.Tensor | None = None  # (tokens, width)
    movement: str | None = None


class Prompts:
    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        roles = ["user", "assistant", "user"]
        chat = tokenizer.apply_chat_template(
            [{"role": role, "content": "\0"} for role in roles], tokenize=False
        )
        self._opening, self._to_assistant, self._to_user = (
            self._markup(piece.rstrip(" ")) for piece in chat.split("\0")[:3]
        )
        self._before_picture = self._markup("<fake_token_around_image><global-img>")
        self._after_picture = self._markup("<fake_token_around_image>")
        self.end_of_turn: int = self._to_user[0]
        self.yes, self.no = self.text(" Yes")[0], self.text(" No")[0]

    def text(self, text: str) -> list[int]:
        """Tokenize so that nothing a user types can act as a special token."""
        readable = text.encode(errors="replace").decode()
        return list(self._tokenizer.encode(readable, add_special_tokens=False, split_special_tokens=True))

    def decode(self, ids: Sequence[int]) -> str:
        return str(self._tokenizer.decode(ids, skip_special_tokens=True)).strip()

    def video(self, glimpses: Sequence[Glimpse]) -> Prompt:
        """The prefix that all questions about these windows share."""
        prompt: Prompt = [*self._opening]
        for glimpse in glimpses:
            if glimpse.keyframe is not None:
                prompt += [*self._before_picture, glimpse.keyframe, *self._after_picture]
            if glimpse.movement is not None:
                motion = [] if glimpse.motion is None else [glimpse.motion]
                prompt += [
                    *self.text("Motion:"),
                    *motion,
                    *self.text(f" {glimpse.movement}."),
                    *self.text("\n"),
                ]
        return prompt

    def picture(self, keyframe: torch.Tensor) -> Prompt:
        return self.video([Glimpse(keyframe)])

    def question(
        self, question: str, choices: Sequence[str] = (), history: Sequence[Answer] = ()
    ) -> list[int]:
        ids: list[int] = []
        for turn in history:
            ids += self.question(turn.question) + self.text(f" {turn.text}") + self._to_user
        # Sorted, so that the order in which they were typed cannot sway the answer.
        options = f"\nOptions: {'; '.join(sorted(choices))}" if choices else ""
        return ids + self.text((" " if history else "") + question + options) + self._to_assistant

    def shows(self, query: str) -> list[int]:
        return self.question(SHOWS.format(query))

    def reply(self, text: str) -> list[int]:
        return [*self.text(f" {text}"), self.end_of_turn]

    def _markup(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False))


def load_prompts(folder: Path) -> Prompts:
    try:
        return Prompts(AutoTokenizer.from_pretrained(folder))
    except (OSError, ValueError) as error:
        raise ModelError(f"cannot load the tokenizer in {folder}; is the model's folder complete?") from error
