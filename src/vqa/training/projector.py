"""Fit the projector: recognise each labelled action and its pace, and spell them in the model's own words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

import torch
from torch import nn

from vqa.adapters.projector import MOTION_TOKENS, PACES, Reading, summarize_window
from vqa.features.movement import STILL
from vqa.hybrid import Hybrid
from vqa.runtime.progress import tracked
from vqa.training.copies import Truth
from vqa.training.phrases import is_everyday, split_label
from vqa.training.samples import Sample, View

PENALTY = 3.0  # On squared weights, against one clip's loss; held-out accuracy is level from 1.5 to 20.
PACE_PENALTY = 20.0
FOLDS = 4
REMEMBERED = 8  # Windows for each action, and eight times as many for "none of these".
LEAST_WEIGHT = 14.0  # Of a class against the memory, which would else outvote its two or three clips.
IMPOSSIBLE = -30.0  # The bias of an action that has not been learned.


@dataclass(frozen=True)
class _Rows:
    """Windows to fit on."""

    inputs: torch.Tensor  # (windows, encoder width + measures)
    wanted: torch.Tensor  # (windows, classes) chances, times the window's weight

    def __add__(self, other: _Rows) -> _Rows:
        return _Rows(torch.cat([self.inputs, other.inputs]), torch.cat([self.wanted, other.wanted]))

    def only(self, chosen: torch.Tensor) -> _Rows:
        return _Rows(self.inputs, self.wanted * chosen)

    def raised_to(self, least: float) -> _Rows:
        """Give each class that has rows at least this weight in all."""
        return _Rows(self.inputs, self.wanted * (least / self.wanted.sum(0).clamp(1e-6, least)))


@torch.no_grad()
def start_projector(hybrid: Hybrid) -> None:
    """Make a projector that finds everything unfamiliar, and whose tokens are its labels' own words."""
    projector, language = hybrid.adapter.projector, hybrid.language
    for words, label in zip(projector.words, [*hybrid.config.actions, "something"], strict=True):
        ids = language.prompts.text(f" {split_label(label)[1]}") + language.prompts.text(",") * MOTION_TOKENS
        words.copy_(language.embed(ids[:MOTION_TOKENS]))
    for words, pace in zip(projector.pace_words, PACES, strict=True):
        words.copy_(language.embed(language.prompts.text(f" {pace}")[:1]))
    for layer, usual in ((projector.recognize, -1), (projector.time, PACES.index("normal"))):
        layer.weight.zero_()
        layer.bias.fill_(IMPOSSIBLE)[usual] = 0


@torch.no_grad()
def fit_projector(hybrid: Hybrid, samples: Sequence[Sample], rng: Random) -> None:
    """Fit its two recognisers, and give each view a reading by recognisers that never saw its group.

    Each fold also leaves some whole actions out. The language model so meets the mistakes that it
    will meet on new footage, and learns how far to trust the motion tokens.
    """
    projector, actions = hybrid.adapter.projector, hybrid.config.actions
    seen = [(sample, view) for sample in samples for view in sample.views if view.encoded]
    if not seen:
        return
    inputs = torch.stack([_summary(view) for _, view in seen])
    classes = torch.tensor([_class_of(view, actions) for _, view in seen])
    paces = torch.tensor([PACES.index(view.truth.pace) for _, view in seen])
    shares = torch.tensor([[len(sample.views) ** -0.5] for sample, _ in seen])
    # A walk that is sped up is neither a walk nor a run.
    named = torch.tensor([[_is_named(sample, view)] for sample, view in seen])
    doing = _Rows(inputs, nn.functional.one_hot(classes, len(actions) + 1) * shares * named)
    if len(projector.memory):
        doing = doing.raised_to(LEAST_WEIGHT)
    timing = _Rows(inputs, nn.functional.one_hot(paces, len(PACES)) * shares)
    old = _Rows(projector.memory, projector.recognize(projector.memory).softmax(-1))
    # A few clips would only spoil a sense of pace that was learned from many.
    keeps_time = bool(projector.time.weight.any())

    fold_of = {group: rng.randrange(FOLDS) for group in sorted({sample.source.scene for sample in samples})}
    folds = torch.tensor([fold_of[sample.source.scene] for sample, _ in seen])
    withheld_in = torch.tensor([*(-1 if is_everyday(a) else rng.randrange(FOLDS) for a in actions), -1])
    for fold in tracked(range(FOLDS), "Fitting the projector"):
        others = (folds != fold)[:, None]
        recognize = _fitted(projector.recognize, doing.only(others & (withheld_in != fold)) + old, PENALTY)
        time = projector.time if keeps_time else _fitted(projector.time, timing.only(others), PACE_PENALTY)
        for row in (folds == fold).nonzero()[:, 0].tolist():
            seen[row][1].reading = replace(
                projector.read(inputs[row]),
                actions=recognize(inputs[row]).softmax(-1),
                paces=time(inputs[row]).softmax(-1),
            )
    projector.recognize = _fitted(projector.recognize, doing + old, PENALTY)
    if not keeps_time:
        projector.time = _fitted(projector.time, timing, PACE_PENALTY)
    projector.memory = torch.cat([projector.memory, inputs[_typical(doing.wanted, old.wanted, rng)]])


def recognition_accuracy(hybrid: Hybrid, samples: Sequence[Sample]) -> float | None:
    """Return the share of unaltered windows whose action the projector names, or None if there are none."""
    named = [
        int(read_view(hybrid, view).actions.argmax()) == _class_of(view, hybrid.config.actions)
        for view in (sample.views[0] for sample in samples)
        if view.encoded
    ]
    return sum(named) / len(named) if named else None


def remembered_views(hybrid: Hybrid) -> list[View]:
    """Return the windows that the projector remembers, each labelled as it now reads them."""
    projector, labels = hybrid.adapter.projector, [*hybrid.config.actions, None]
    stirring = replace(STILL, changed=0.05, speed=0.2)
    readings = map(projector.read, projector.memory)
    return [View(stirring, None, Truth(labels[reading.actions.argmax()]), reading) for reading in readings]


def read_view(hybrid: Hybrid, view: View) -> Reading:
    return hybrid.adapter.projector.read(_summary(view))


def _summary(view: View) -> torch.Tensor:
    assert view.encoded
    return summarize_window(view.encoded.vector, view.movement.measures())


def _class_of(view: View, actions: Sequence[str]) -> int:
    return actions.index(view.truth.label) if view.truth.label in actions else len(actions)


def _is_named(sample: Sample, view: View) -> bool:
    """A captioned part of a video that also has events may well show one of them."""
    return view.truth.pace == "normal" and bool(sample.label or not sample.source.events)


def _fitted(start: nn.Linear, rows: _Rows, penalty: float) -> nn.Linear:
    """Return a logistic regression that stays near `start`. A class with no rows cannot be its answer."""
    layer = nn.Linear(start.in_features, start.out_features)
    present = rows.wanted.sum(0) > 0.5
    if not present.any():
        return start
    used = rows.wanted.sum(1) > 0
    inputs, wanted = rows.inputs[used], rows.wanted[used][:, present]
    # Centred inputs take a fraction of the steps.
    centre = inputs.mean(0)
    inputs, anchor = inputs - centre, start.weight[present]
    change = torch.zeros_like(anchor, requires_grad=True)
    bias = torch.zeros(len(anchor), requires_grad=True)
    optimizer = torch.optim.LBFGS([change, bias], max_iter=80, history_size=20, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        surprise = -(wanted * (inputs @ (anchor + change / 10).T + bias).log_softmax(-1)).sum()
        total = (surprise + penalty * (change / 10).square().sum()) / wanted.sum()
        total.backward()
        return total

    optimizer.step(loss)
    layer.requires_grad_(False)
    layer.weight.zero_()[present] = anchor + change / 10
    layer.bias.fill_(IMPOSSIBLE)[present] = bias - layer.weight[present] @ centre
    return layer


def _typical(wanted: torch.Tensor, remembered: torch.Tensor, rng: Random) -> list[int]:
    """Return a few rows of each class that the memory has little of."""
    rows: list[int] = []
    for number, column in enumerate(wanted.T):
        own = column.nonzero()[:, 0].tolist()
        room = REMEMBERED * (8 if number == wanted.shape[1] - 1 else 1) - int(remembered[:, number].sum())
        rows += rng.sample(own, max(0, min(room, len(own))))
    return rows
