"""One video's labels beside one system's replies."""

from collections.abc import Mapping
from dataclasses import dataclass

from vqa.eval.prediction import Prediction, Request
from vqa.labels import LabelledVideo

Replies = Mapping[Request, Prediction]


@dataclass(frozen=True)
class Case:
    labels: LabelledVideo
    replies: Replies

    def reply(self, request: Request) -> Prediction:
        """Return the reply, or an empty and unusable one, which scores 0."""
        if request in self.replies:
            return self.replies[request]
        return Prediction.replying(self.labels.name, request, error="no prediction")
