"""What the flow adds to the motion encoder's view of a span."""

import numpy as np

import vqa
from tests.drills import drill, times_of
from vqa.events.looks import class_scores, fit_classes
from vqa.events.pace import pace
from vqa.features.flow import Flow
from vqa.features.store import FeatureStore
from vqa.media import open_footage


def test_pace_tells_apart_events_that_look_alike():
    frames = drill(140, [(24 * number, "bob") for number in range(5)])
    flows = [Flow(open_footage(frames, times_of(frames, fps)), FeatureStore()) for fps in (28, 60, 32, 56)]
    paces = np.stack([pace(flow, vqa.Span(0, 2)) for flow in flows])
    alike = np.ones((2, 4)) / 2
    weights = fit_classes(alike, paces[:2], np.eye(3)[:2])
    scores = class_scores(alike, paces[2:], weights, [alike, alike], 0.4)
    assert (scores >= 0.5).tolist() == [[True, False], [False, True]]
