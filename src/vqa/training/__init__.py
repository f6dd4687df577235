"""Fit adapters."""

from vqa.training.recipe import TrainingReport, train

__all__ = ["TrainingReport", "train"]
