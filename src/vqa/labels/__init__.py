"""Annotation files, read into one shape."""

from vqa.labels.read import read_labels
from vqa.labels.schema import LabelledEvent, LabelledVideo, Question
from vqa.labels.write import label_timeline, render_labels, write_labels

__all__ = [
    "LabelledEvent",
    "LabelledVideo",
    "Question",
    "label_timeline",
    "read_labels",
    "render_labels",
    "write_labels",
]
