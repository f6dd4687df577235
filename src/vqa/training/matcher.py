"""Teach the matcher which movements, actions and gestures a query asks for."""

from collections.abc import Sequence
from random import Random

import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from vqa.adapters.matcher import concepts
from vqa.hybrid import Hybrid
from vqa.runtime.progress import tracked
from vqa.training.phrases import write_phrases

BATCH = 64
EPOCHS = 25
PHRASES = 3000
PHRASES_TO_CONTINUE = 500  # And some more for each new action.


def fit_matcher(hybrid: Hybrid, known: Sequence[str] | None, count: int | None, rng: Random) -> None:
    """`known` lists the actions of a matcher that was trained before."""
    config, matcher = hybrid.config, hybrid.adapter.matcher
    new = [action for action in config.actions if known is not None and action not in known]
    if known is not None and not new:
        return
    count = count or (PHRASES_TO_CONTINUE + 20 * len(new) if new else PHRASES)
    phrases = sorted(write_phrases(config.actions, count, rng, new), key=lambda phrase: len(phrase.text))
    names = concepts(config)
    wanted = torch.tensor([[float(name in phrase.concepts) for name in names] for phrase in phrases])
    states = [
        state
        for first in tracked(range(0, len(phrases), BATCH), "Reading the phrases")
        for state in hybrid.language.word_states([phrase.text for phrase in phrases[first : first + BATCH]])
    ]
    optimizer = torch.optim.AdamW(matcher.parameters(), lr=1e-3, weight_decay=0.05)
    matcher.train()
    for _ in tracked(range(EPOCHS), "Training the matcher"):
        for batch in torch.randperm(len(phrases)).split(BATCH):
            longest = max(len(states[row]) for row in batch)
            # Repeating the last word pads a phrase without changing its strongest vote.
            words = torch.stack(
                [states[row][torch.arange(longest).clamp(max=len(states[row]) - 1)] for row in batch]
            )
            optimizer.zero_grad()
            binary_cross_entropy_with_logits(matcher(words), wanted[batch]).backward()
            optimizer.step()
    matcher.eval()
