"""Train a motion encoder on unlabelled footage."""

from vqa.training.pretraining.run import PretrainingReport, pretrain

__all__ = ["PretrainingReport", "pretrain"]
