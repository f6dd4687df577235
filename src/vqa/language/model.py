"""Run the language model on prompts: score, generate, and keep the prefixes that recur."""

import hashlib
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from itertools import chain, groupby
from typing import Any

import torch
from torch.nn.functional import cross_entropy, linear
from torch.nn.utils.rnn import pad_sequence
from transformers import DynamicCache

from vqa.language.grid import Grid
from vqa.language.prompts import Prompt, Prompts
from vqa.runtime.devices import device_memory
from vqa.runtime.int8 import weight_rows

PREFIX_TOKENS = 6000  # About 250 MB of keys and values in bf16: the keyframes of two busy minutes.
LOOP = 4  # Tokens: a phrase this long, said twice, means that the model is stuck.

Past = list[tuple[torch.Tensor, torch.Tensor]]  # Per layer, keys and values: (1, heads, tokens, width).
Exchange = tuple[list[int], list[int]]  # A question's ids, and its reply's.
Tree = tuple[Prompt, Sequence[Exchange]]  # A trunk, and the exchanges that each follow it.


class Resumed(DynamicCache):
    """Keys and values of prefixes."""

    shift = 0  # From the count of tokens to the position of what follows; see `Grid`.


class LanguageModel:
    """`adapted` says whether the LoRA acts. That switch is model-wide, so callers take turns."""

    def __init__(
        self, decoder: Any, head: torch.nn.Linear, prompts: Prompts, grid: Grid | None = None
    ) -> None:
        self.decoder = decoder
        self.prompts = prompts
        self._head = head
        self._grid = grid
        self._device = head.weight.device
        self._lock = threading.RLock()
        self._prefixes: dict[tuple[bool, bytes], Past] = {}

    def embed(self, prompt: Sequence[int | torch.Tensor]) -> torch.Tensor:
        """Return (tokens, width)."""
        table = self.decoder.get_input_embeddings()
        parts: list[Any] = []
        for are_ids, group in groupby(prompt, key=lambda part: isinstance(part, int)):
            run = list(group)
            parts += [table(torch.tensor(run, device=self._device))] if are_ids else run
        return torch.cat([part[:, : table.embedding_dim].to(table.weight) for part in parts])

    @torch.no_grad()
    def word_states(self, texts: Sequence[str]) -> list[torch.Tensor]:
        """Return (tokens, 2 * width) per text: each token by itself, and as the stock model reads it."""
        lead = self.prompts.text("Video:")
        rows = [self.embed(lead + self.prompts.text(f" {text.lower()}")) for text in texts]
        with self._turn(adapted=False):
            layers = self.decoder(
                inputs_embeds=pad_sequence(rows, batch_first=True), output_hidden_states=True, use_cache=False
            ).hidden_states
        pair = torch.stack([layers[0], layers[len(layers) // 2]], dim=2).float().cpu()
        states = torch.nn.functional.layer_norm(pair, pair.shape[-1:]).flatten(2)
        return [state[len(lead) : len(row)] for state, row in zip(states, rows, strict=True)]

    @torch.no_grad()
    def odds_of_yes(self, prefixes: Sequence[Prompt], question: list[int]) -> list[float]:
        """Return the stock model's log odds of yes against no, after each prefix. Lengths must match."""
        with self._turn(adapted=False):
            last = self._advance(self._resume(prefixes, adapted=False), [question] * len(prefixes))
        words = [self.prompts.yes, self.prompts.no]
        if last.dtype == torch.float32:
            yes, no = self._head(last)[:, words].T
        else:  # In bf16 a logit of 20 moves in steps of 0.125.
            bias = None if self._head.bias is None else self._head.bias[words].float()
            yes, no = linear(last.float(), self._head.weight[words].float(), bias).T
        return list((yes - no).tolist())

    @torch.no_grad()
    def states_after(self, prefixes: Sequence[Prompt], branches: Sequence[list[int]]) -> torch.Tensor:
        """Return the stock model's last state in each branch after each prefix: (prefixes, branches, width).

        The prefixes' lengths must match. Branches share one pass, and do not see each other.
        """
        prompts: list[Prompt] = [[*prefix, *chain.from_iterable(branches)] for prefix in prefixes]
        rows = torch.stack([self.embed(prompt) for prompt in prompts])
        lengths = torch.tensor([rows.shape[1] - sum(map(len, branches)), *map(len, branches)])
        owner = torch.repeat_interleave(lengths).to(self._device)
        visible = ((owner[:, None] == owner) | (owner == 0)).tril().expand(len(rows), -1, -1)
        with self._turn(adapted=False):
            hidden = self._run(prompts, rows, None, visible)
        return hidden[:, lengths.cumsum(0)[1:] - 1]

    @torch.no_grad()
    def log_normalizers(self, states: torch.Tensor) -> torch.Tensor:
        """Map (..., width) to what turns a token's logit into its log chance: (...)."""
        return self._head(states).float().logsumexp(-1)

    def output_vectors(self, tokens: list[int]) -> torch.Tensor:
        """Return (tokens, width), whose products with a state are those tokens' logits."""
        return weight_rows(self._head, tokens)

    @torch.no_grad()
    def generate(
        self,
        prefixes: Sequence[Prompt],
        question: list[int],
        max_tokens: int,
        adapted: bool = True,
        on_text: Callable[[str], None] | None = None,
    ) -> list[str]:
        """Reply greedily after each prefix. Lengths must match; `on_text` follows the first reply."""
        replies: list[list[int]] = [[] for _ in prefixes]
        going = set(range(len(prefixes)))
        with self._turn(adapted):
            cache = self._resume(prefixes, adapted)
            fed = [question] * len(prefixes)
            for _ in range(max_tokens):
                tokens = self._head(self._advance(cache, fed)).argmax(-1).tolist()
                for row in list(going):
                    replies[row].append(tokens[row])
                    if tokens[row] == self.prompts.end_of_turn or _drop_loop(replies[row]):
                        going.remove(row)
                if not going:
                    break
                if on_text:
                    on_text(self.prompts.decode(replies[0]))
                fed = [[token] for token in tokens]
        return [self.prompts.decode(reply) for reply in replies]

    @torch.no_grad()
    def log_chances(self, prefix: Prompt, question: list[int], replies: Sequence[str]) -> list[float]:
        """Return how likely the adapted model finds each of `replies`."""
        exchanges = [(question[-1:], self.prompts.reply(reply)) for reply in replies]
        with self._turn(adapted=True):
            (losses,) = self.reply_losses(
                [([*question[:-1]], exchanges)], self._resume([prefix], adapted=True)
            )
        return [-loss.sum().item() for loss in losses]

    def reply_losses(self, trees: Sequence[Tree], cache: Resumed | None = None) -> list[list[torch.Tensor]]:
        """Return each reply's loss per token. In one pass, exchanges see their trunk but not each other."""
        seen = cache.get_seq_length() if cache is not None else 0
        prompts: list[Prompt] = []
        rows, owners, places, wanted = [], [], [], []
        for number, (trunk, exchanges) in enumerate(trees):
            prompts.append([*trunk, *chain.from_iterable(q + reply for q, reply in exchanges)])
            rows.append(self.embed(prompts[-1]))
            lengths = [len(question) + len(reply) for question, reply in exchanges]
            end = len(rows[-1]) - sum(lengths)
            owners.append(torch.repeat_interleave(torch.tensor([seen + end, *lengths])))
            for length, (_, reply) in zip(lengths, exchanges, strict=True):
                end += length
                places += [(number, place) for place in range(end - len(reply) - 1, end - 1)]
                wanted += reply
        owner = pad_sequence(owners, batch_first=True, padding_value=-1).to(self._device)
        visible = ((owner[:, :, None] == owner[:, None]) | (owner[:, None] == 0)).tril()[:, seen:]
        embeddings = pad_sequence(rows, batch_first=True)
        hidden = self._run(prompts, embeddings, cache, visible)
        logits = self._head(hidden[tuple(torch.tensor(places).T)]).float()
        losses = cross_entropy(logits, torch.tensor(wanted, device=self._device), reduction="none")
        parts = iter(losses.split([len(reply) for _, exchanges in trees for _, reply in exchanges]))
        return [[next(parts) for _ in exchanges] for _, exchanges in trees]

    def forget_prefixes(self) -> None:
        """Call it when the adapter's weights have changed."""
        self._prefixes.clear()

    @contextmanager
    def _turn(self, adapted: bool) -> Iterator[None]:
        with self._lock, device_memory(), nullcontext() if adapted else self.decoder.disable_adapter():
            yield

    def _run(
        self,
        prompts: Sequence[Prompt],
        embeddings: torch.Tensor,
        cache: Resumed | None,
        visible: torch.Tensor | None = None,
    ) -> torch.Tensor:
        """Map the prompts' (batch, tokens, width) to final states. `visible` is (batch, tokens, keys)."""
        inputs: dict[str, Any] = {}
        if visible is not None:
            inputs = {"attention_mask": visible[:, None], "position_ids": visible.sum(-1) - 1}
        if self._grid:
            seen, shift = (0, 0) if cache is None else (cache.get_seq_length(), cache.shift)
            counts = inputs.get("position_ids", seen + torch.arange(embeddings.shape[1], device=self._device))
            shifts = pad_sequence([self._grid.shifts(prompt).T for prompt in prompts], batch_first=True)
            inputs["position_ids"] = counts + shift + shifts.movedim(-1, 0).to(self._device)
            inputs |= self._grid.later_layers(prompts, embeddings)
        return self.decoder(
            inputs_embeds=embeddings, cache=cache, use_cache=cache is not None, **inputs
        ).last_hidden_state

    def _advance(self, cache: Resumed, ids: list[list[int]]) -> torch.Tensor:
        """Feed (batch, tokens) and return the last token's state: (batch, width)."""
        embeddings = self.decoder.get_input_embeddings()(torch.tensor(ids, device=self._device))
        return self._run([[*row] for row in ids], embeddings, cache)[:, -1]

    def _resume(self, prefixes: Sequence[Prompt], adapted: bool) -> Resumed:
        cache = Resumed()
        if self._grid:  # Prefixes of one length are laid out alike, and any text token shows the shift.
            cache.shift = int(self._grid.shifts([*prefixes[0], self.prompts.end_of_turn])[0, -1])
        for index, layer in enumerate(
            zip(*(self._past(prefix, adapted) for prefix in prefixes), strict=True)
        ):
            keys, values = zip(*layer, strict=True)
            cache.update(torch.cat(keys), torch.cat(values), index)
        return cache

    def _past(self, prefix: Prompt, adapted: bool) -> Past:
        """Each prefix runs alone, so that its numbers never depend on what else was in the cache."""
        embeddings = self.embed(prefix)
        key = adapted, hashlib.sha256(embeddings.float().cpu().numpy().tobytes()).digest()
        if key in self._prefixes:
            return self._prefixes[key]
        cache = Resumed()
        self._run([prefix], embeddings[None], cache)
        self._prefixes[key] = past = [(layer.keys, layer.values) for layer in cache.layers]
        # A search sweeps every keyframe in turn, so dropping the oldest would miss each time.
        # The new digest picks one at random instead.
        while sum(kept[0][0].shape[2] for kept in self._prefixes.values()) > PREFIX_TOKENS:
            others = [other for other in self._prefixes if other != key] or [key]
            del self._prefixes[others[int.from_bytes(key[1][:4]) % len(others)]]
        return past


def _drop_loop(reply: list[int]) -> bool:
    """Cut a phrase that has just been said twice running, and tell whether there was one."""
    for length in range(LOOP, len(reply) // 2 + 1):
        if reply[-length:] == reply[-2 * length : -length]:
            del reply[-length:]
            return True
    return False
