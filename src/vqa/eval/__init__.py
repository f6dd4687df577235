"""Score systems against labels."""

from vqa.eval.metrics.timelines import score_timeline
from vqa.eval.run import evaluate
from vqa.eval.scores import Difference, Figure, Results
from vqa.eval.system import Found, System, Unparsed, Viewer

__all__ = [
    "Difference",
    "Figure",
    "Found",
    "Results",
    "System",
    "Unparsed",
    "Viewer",
    "evaluate",
    "score_timeline",
]
