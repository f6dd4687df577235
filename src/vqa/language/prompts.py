"""Every prompt's layout, for training and inference alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from transformers import AutoTokenizer

from vqa.errors import ModelError
from vqa.language.base import read_base_config
from vqa.language.markup import Markup, read_markup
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
    def __init__(self, tokenizer: Any, markup: Markup) -> None:
        self._tokenizer = tokenizer
        self._markup = markup
        self.end_of_turn = markup.end_of_turn
        self.yes, self.no = (
            next(token for token in self.reply(word) if self.decode([token])) for word in ("Yes", "No")
        )

    def text(self, text: str) -> list[int]:
        """Tokenize so that nothing a user types can act as a special token."""
        readable = text.encode(errors="replace").decode()
        return list(self._tokenizer.encode(readable, add_special_tokens=False, split_special_tokens=True))

    def decode(self, ids: Sequence[int]) -> str:
        return str(self._tokenizer.decode(ids, skip_special_tokens=True)).strip()

    def video(self, glimpses: Sequence[Glimpse]) -> Prompt:
        """The prefix that all questions about these windows share."""
        prompt: Prompt = [*self._markup.opening]
        for glimpse in glimpses:
            if glimpse.keyframe is not None and len(glimpse.keyframe):
                prompt += [*self._markup.before_picture, glimpse.keyframe, *self._markup.after_picture]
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
            ids += self.question(turn.question) + self.reply(turn.text)[:-1] + self._markup.to_user
        # Sorted, so that the order in which they were typed cannot sway the answer.
        options = f"\nOptions: {'; '.join(sorted(choices))}" if choices else ""
        gap = self._markup.before_question if history else ""
        return ids + self.text(gap + question + options) + self._markup.to_assistant

    def shows(self, query: str) -> list[int]:
        return self.question(SHOWS.format(query))

    def reply(self, text: str) -> list[int]:
        return [*self.text(self._markup.before_reply + text), self.end_of_turn]


def load_prompts(folder: Path) -> Prompts:
    try:
        tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    except (OSError, ValueError) as error:
        raise ModelError(f"cannot load the tokenizer in {folder}; is the model's folder complete?") from error
    return Prompts(tokenizer, read_markup(tokenizer, read_base_config(folder), folder))
