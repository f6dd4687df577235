"""Greedy chat with a stock language model, about a context that is read only once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from transformers import DynamicCache

from vqa.errors import ModelError
from vqa.eval.systems.prompts import Prompt
from vqa.runtime.progress import tracked

_SLOT = "<<message>>"
_CHUNK = 1024  # Tokens read between progress reports.
_ROOM = 512  # Tokens kept free for a question and its reply.


def is_looping(tokens: Sequence[int]) -> bool:
    """Say whether the text ends with one phrase three times over. Short runs occur in times: 00:00:00."""
    return any(tokens[-3 * size :] == [*tokens[-size:]] * 3 for size in range(4, len(tokens) // 3 + 1))


@dataclass
class Decoder:
    """A causal language model and its tokenizer. It keeps no state, so threads can share it."""

    network: Any
    tokenizer: Any

    def __post_init__(self) -> None:
        if not self.tokenizer.chat_template:
            raise ModelError(
                f"{self.tokenizer.name_or_path} has no chat template; use an instruction-tuned model"
            )
        turn = self.tokenizer.apply_chat_template(
            [{"role": "user", "content": _SLOT}], tokenize=False, add_generation_prompt=True
        )
        self.before, _, self._after = turn.partition(_SLOT)
        ends = self.network.generation_config.eos_token_id
        self.ends = {self.tokenizer.eos_token_id, *(ends if isinstance(ends, list) else [ends])}

    def ids(self, text: str, plain: bool = False) -> list[int]:
        """Tokenize. In `plain` text, which comes from users, `<image>` and the like are only letters."""
        return self.tokenizer.encode(text, add_special_tokens=False, split_special_tokens=plain)

    def context(self, text: str) -> list[int]:
        """Return the start of the user's turn, if the model can hold it."""
        ids = self.ids(self.before + text)
        limit = self.network.config.get_text_config().max_position_embeddings - _ROOM
        if len(ids) > limit:
            raise ModelError(f"the frames take {len(ids)} tokens and the model reads {limit}; lower frames=")
        return ids

    def request(self, prompt: Prompt, gap: str) -> list[int]:
        """Return the rest of the user's turn, and the opening of the reply."""
        space = " " if prompt.opening and not self._after[-1].isspace() else ""
        text, opening = self.ids(gap + prompt.text, plain=True), self.ids(space + prompt.opening, plain=True)
        return text + self.ids(self._after) + opening

    @torch.inference_mode()
    def embed(self, ids: Sequence[int]) -> torch.Tensor:
        """Return (tokens, width)."""
        return self.network.get_input_embeddings()(torch.tensor(ids, device=self.network.device))

    @torch.inference_mode()
    def advance(self, embeddings: torch.Tensor, cache: Any) -> torch.Tensor:
        """Read (batch, tokens, width) into `cache`, and return the next logits, (batch, vocabulary)."""
        output = self.network(inputs_embeds=embeddings, cache=cache, use_cache=True, logits_to_keep=1)
        return output.logits[:, -1].float()

    def write(self, embeddings: torch.Tensor, cache: Any, prompt: Prompt) -> list[str]:
        """Continue each row of (batch, tokens, width) until it ends, loops or meets the prompt's limits."""
        rows: list[list[int]] = [[] for _ in embeddings]
        writing = set(range(len(rows)))
        for _ in tracked(range(prompt.max_tokens), "Writing"):
            if not writing:
                continue  # Let the stage reach its end.
            tokens = self.advance(embeddings, cache).argmax(dim=-1).tolist()
            for row in sorted(writing):
                rows[row].append(tokens[row])
                if tokens[row] in self.ends or is_looping(rows[row]) or prompt.is_done(self._text(rows[row])):
                    writing.remove(row)
            embeddings = self.embed(tokens)[:, None]
        # A line that the limit cut short would be scored as an invented event.
        texts = enumerate(map(self._text, rows))
        return [text.rsplit("\n", 1)[0] if row in writing else text for row, text in texts]

    def _text(self, ids: list[int]) -> str:
        return self.tokenizer.decode(ids, skip_special_tokens=True)


class LocalWitness:
    """Answers any number of prompts about one context of shape (tokens, width). One caller at a time."""

    def __init__(self, decoder: Decoder, context: torch.Tensor) -> None:
        self._decoder = decoder
        self._length = len(context)
        self._cache = DynamicCache()
        for chunk in tracked(context.split(_CHUNK), "Reading the frames"):
            decoder.advance(chunk[None], self._cache)

    def reply(self, prompt: Prompt) -> str:
        (text,) = self._decoder.write(self._begin(prompt), self._cache, prompt)
        return (prompt.opening + text).strip()

    def choose(self, prompt: Prompt, marks: Sequence[str], choices: Sequence[str]) -> int:
        """Take the likeliest mark, so that no reply is lost to its form."""
        logits = self._decoder.advance(self._begin(prompt), self._cache)[0]
        spellings = [[self._decoder.ids(space + mark)[0] for space in ("", " ")] for mark in marks]
        return int(logits[torch.tensor(spellings)].logsumexp(dim=1).argmax())

    def _begin(self, prompt: Prompt) -> torch.Tensor:
        # Layer by layer, as an interrupted reply can leave them at different lengths.
        for layer in self._cache.layers:
            layer.crop(self._length - layer.get_seq_length())
        return self._decoder.embed(self._decoder.request(prompt, gap="\n\n"))[None]
