"""All that is measured of one video in order to teach or spot events."""

from dataclasses import replace

from vqa.errors import ModelError
from vqa.features.closeups import CloseUps
from vqa.features.flow import Flow
from vqa.features.place import place_of
from vqa.features.store import FeatureStore
from vqa.hybrid import Hybrid
from vqa.media.view import View
from vqa.results import Event, Moment, Span


class Senses:
    def __init__(self, hybrid: Hybrid, view: View) -> None:
        self.view = view
        self._store = FeatureStore()
        self.closeups = CloseUps(view, hybrid, hybrid.config.sampling, self._store)

    def flow(self, rate: float | None = None) -> Flow:
        return Flow(self.view, self._store, rate)

    def placed[Found: (Event, Moment)](self, found: Found) -> Found:
        """Return what was found on the view's clock as a user gets it: on the player's, with its place."""
        return self.view.played(replace(found, place=place_of(self.view, self._store, found)))

    def travels(self, span: Span) -> bool:
        """Whether the subject gets somewhere to the left or right."""
        place = place_of(self.view, self._store, span)
        return (
            place is not None
            and place.direction in ("left", "right")
            and place.box.width > self.view.box.width / 2
        )


def encoder_name(hybrid: Hybrid) -> str:
    source, sampling = hybrid.config.encoder, hybrid.config.sampling
    if source is None:
        raise ModelError("taught events need a motion encoder, and this adapter has none")
    return f"{source.name}@{source.revision[:12]} {sampling.motion_frames}x{sampling.motion_size}"
