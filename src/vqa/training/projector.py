"""Start the projector: recognise each labelled action, and spell it in the language model's own words."""

from collections.abc import Sequence

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression

from vqa.adapters.projector import MOTION_TOKENS, standardize
from vqa.hybrid import Hybrid
from vqa.training.phrases import split_label
from vqa.training.samples import Sample

PENALTY = 0.1  # Inverse strength; held-out log loss stops improving here.


@torch.no_grad()
def fit_projector(hybrid: Hybrid, samples: Sequence[Sample]) -> None:
    actions, projector, language = hybrid.config.actions, hybrid.adapter.projector, hybrid.language
    for words, label in zip(projector.words, [*actions, "something"], strict=True):
        ids = language.prompts.text(f" {split_label(label)[1]}") + language.prompts.text(",") * MOTION_TOKENS
        words.copy_(language.embed(ids[:MOTION_TOKENS]))
    vectors, classes = _labelled_vectors(samples, actions)
    projector.recognize.weight.zero_()
    projector.recognize.bias.fill_(-30.0)
    if len(set(classes)) < 2:
        projector.recognize.bias[-1] = 0
        return
    fitted = LogisticRegression(C=PENALTY, max_iter=500).fit(standardize(vectors).numpy(), classes)
    # With two classes scikit-learn keeps one row, which is the second class against a first at zero.
    rows = np.column_stack([fitted.coef_, fitted.intercept_])
    rows = np.vstack([np.zeros_like(rows), rows]) if len(rows) == 1 else rows
    projector.recognize.weight[fitted.classes_] = torch.from_numpy(rows[:, :-1]).float()
    projector.recognize.bias[fitted.classes_] = torch.from_numpy(rows[:, -1]).float()


@torch.no_grad()
def recognition_accuracy(hybrid: Hybrid, samples: Sequence[Sample]) -> float | None:
    """Return the share of windows whose action the projector names, or None if there are none."""
    vectors, classes = _labelled_vectors(samples, hybrid.config.actions)
    if not classes:
        return None
    return float(np.mean(hybrid.adapter.projector.chances(vectors).argmax(-1).numpy() == classes))


def _labelled_vectors(samples: Sequence[Sample], actions: Sequence[str]) -> tuple[torch.Tensor, list[int]]:
    """Return (views, encoder width), and each one's action number: the last for "none of these"."""
    numbers: dict[str | None, int] = {label: number for number, label in enumerate(actions)}
    views = [(view.encoded.vector, view.label) for sample in samples for view in sample.views if view.encoded]
    return (
        torch.from_numpy(np.array([vector for vector, _ in views], np.float32)),
        [numbers.get(label, len(actions)) for _, label in views],
    )
