"""How fast, and to what beat, the subject moves: what the motion encoder misses between its few frames."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from vqa.encoders.protocol import Floats
from vqa.features.flow import CHANGE, RATE, Flow, own_motion
from vqa.results import Span

BEATS = (0, 0.8, 1.6, 2.4, 3.6, RATE / 2)  # Edges, in bobs a second: a walk has about two, and a run three.


def pace(flow: Flow, span: Span) -> Floats:
    """Return (MEASURES,), the same for a mirror image: speeds, drift, sway, and the share of each beat."""
    grids = flow.grids(flow.steps(span))
    motion = own_motion(grids[..., :CHANGE]) / (flow.seconds * RATE)
    subject = grids[..., CHANGE] ** 2
    subject /= subject.sum(axis=(1, 2), keepdims=True) + 1e-3
    speed = (np.linalg.norm(motion, axis=-1) * subject).sum(axis=(1, 2))
    velocity = gaussian_filter1d((motion * subject[..., None]).sum(axis=(1, 2)), 1, axis=0)
    across, down = velocity.mean(axis=0)
    padded = 4 * len(grids)
    power = np.abs(np.fft.rfft(velocity[:, 1] - down, padded)) ** 2
    beats, _ = np.histogram(np.fft.rfftfreq(padded, flow.seconds), BEATS, weights=power)
    measures = [
        np.log(np.quantile(speed, [0.2, 0.5, 0.9]) + 0.02),
        [np.sqrt(abs(across)), np.sign(down) * np.sqrt(abs(down))],
        np.log(velocity.std(axis=0) + 0.01),
        np.sqrt(beats.clip(0) / (power.sum() + 1e-9)),
    ]
    return np.concatenate(measures, dtype=np.float32)
