"""Count repetitions from the periodicity of the optical flow. No model is involved."""

from itertools import pairwise

import numpy as np
from scipy.ndimage import gaussian_filter, gaussian_filter1d, grey_closing, uniform_filter1d

from vqa.features.flow import CHANGE, STILL_CHANGE, Flow
from vqa.results import Moment, Span
from vqa.runtime.progress import tracked
from vqa.tasks.shots import runs

PERIODS = np.geomspace(0.2, 6, 400)  # Seconds that one repetition may take.
CORE, CONTEXT = 8.0, 4.0  # Seconds that share one tempo, and seconds on each side that help to judge it.
# A period's log odds, fitted on UCFRep training clips. A row for each band of the flow, which keeps
# what is quicker than so many seconds, weighs its self-similarity after one period, after half of one,
# and (squared) at the best shorter period.
BANDS = {0.25: (-5.55, 6.16, -2.78), 1.0: (9.52, -6.5, -2.97)}
PRIOR = (-0.37, -1.95)  # Of the period's logarithm, and of its square.
CLEAR = 0.3  # Regularity that a single action seldom reaches.
# A fainter rhythm is weighed by its self-similarity after one period and after half of one, and by its
# steadiness: the ratio of its slow seconds to its fast ones. Fitted against single swings, dives and sits.
FAINT, FAINTEST = (17.7, 11.3, 3.5), -0.63  # Lenient: the question presumes repetitions.
UNSTEADY = 0.1  # Below it the movement comes in separate bursts.
PAUSE = 0.4  # Seconds: a shorter stop is only a turning point.


def repetitions(flow: Flow, span: Span, presumed: bool = False) -> list[Moment]:
    """Return each repetition in time order, scored by how regular they are.

    Where repetitions are `presumed`, movement that never lets up is counted even if its rhythm is faint.
    """
    steps = flow.steps(span)
    pieces = 1 if span.duration <= CORE + 2 * CONTEXT else round(span.duration / CORE)
    cores = list(pairwise(np.linspace(0, len(steps), pieces + 1).astype(int).tolist()))
    margin = round(CONTEXT / flow.seconds)
    parts = []
    for first, stop in tracked(cores, "Counting"):
        before = min(first, margin)
        rhythm = _rhythm(flow.grids(steps[first - before : stop + margin]), flow.seconds, presumed)
        parts.append(rhythm[:, before : before + stop - first])
    rate, regularity, active = np.hstack(parts)
    phase = np.concatenate([[0], rate.cumsum()])
    found = []
    for first, stop in _sets(runs(active > 0), phase):
        count = max(1, int(phase[stop] - phase[first] + 0.55))
        edges = np.interp(np.linspace(phase[first], phase[stop], count + 1), phase, np.arange(len(phase)))
        times = [min(max(flow.time_of(steps.start + edge), span.start), span.end) for edge in edges.tolist()]
        score = float(min(regularity[first:stop].mean(), 1))
        found += [Moment(start, end, score) for start, end in pairwise(times)]
    return found if len(found) > 1 else []


def _sets(bursts: list[tuple[int, int]], phase: np.ndarray) -> list[tuple[int, int]]:
    """Join the bursts of movement that a hold in the middle of a repetition has parted."""
    sets: list[tuple[int, int]] = []
    for first, stop in bursts:
        if sets and phase[first] - phase[sets[-1][1]] < 0.6:
            done = phase[first] - phase[sets[-1][0]]
            if done < 0.75 or abs(done - round(done)) > 0.2:
                sets[-1] = (sets[-1][0], stop)
                continue
        sets.append((first, stop))
    return [(first, stop) for first, stop in sets if phase[stop] - phase[first] > 0.15]


def _rhythm(grids: np.ndarray, seconds: float, presumed: bool) -> np.ndarray:
    """Return (3, steps): repetitions in each step, their regularity, and 1 where they are under way."""
    count = len(grids)
    lags = PERIODS / seconds
    possible = (lags < count / 1.5) & (lags >= 2)
    if not possible.any() or grids[..., CHANGE].max() < STILL_CHANGE:
        return np.stack([np.full(count, seconds), np.zeros(count), np.zeros(count)])
    # Against its surroundings, so that neither a moving camera nor a travelling body counts.
    local = (grids[..., :CHANGE] - gaussian_filter(grids[..., :CHANGE], (0, 3, 3, 0))).reshape(count, -1)
    odds = PRIOR[0] * np.log(PERIODS) + PRIOR[1] * np.log(PERIODS) ** 2
    for slowest, weights in BANDS.items():
        signal = gaussian_filter1d(local, 0.04 / seconds, 0) - gaussian_filter1d(local, slowest / seconds, 0)
        signal /= np.sqrt(np.linalg.norm(signal, axis=1, keepdims=True) + 1e-6)
        cues = _cues(signal, lags)
        odds = odds + np.dot(weights, cues)
    best = int(np.where(possible, odds, -np.inf).argmax())
    regularity = max(float(cues[0, best] - cues[1, best]), 0.0)

    speed = np.linalg.norm(local, axis=1)
    active = grey_closing(speed > 0.1 * np.quantile(speed, 0.95), size=round(PAUSE / seconds) | 1)
    if regularity >= CLEAR:
        active &= _recurs(signal, round(lags[best]))
    else:
        lull, surge = np.quantile(uniform_filter1d(speed, round(1 / seconds) | 1), [0.15, 0.9])
        steadiness = lull / (surge + 1e-9)
        plausible = steadiness > UNSTEADY and np.dot(FAINT, [*cues[:2, best], steadiness]) > FAINTEST
        active &= presumed and bool(plausible)
    return np.stack([np.full(count, 1 / lags[best]), np.full(count, regularity), active])


def _cues(signal: np.ndarray, lags: np.ndarray) -> np.ndarray:
    """Return (3, lags), as `BANDS` describes them, for a signal of (steps, channels)."""
    count = len(signal)
    each = np.fft.irfft(np.abs(np.fft.rfft(signal, 2 * count, axis=0)) ** 2, axis=0)[:count]
    similarity = (each / np.sqrt(each[0] + 1e-9)).sum(axis=1)  # Quiet channels get some say too.
    similarity /= similarity[0] + 1e-9
    whole, half = (np.interp(share * lags, np.arange(count), similarity, right=0) for share in (1, 0.5))
    peaks = np.where((whole > np.roll(whole, 1)) & (whole >= np.roll(whole, -1)), whole.clip(0), 0)
    peaks[0] = 0
    shorter = np.interp(0.77 * lags, lags, np.maximum.accumulate(peaks))
    return np.stack([whole, half, shorter**2])


def _recurs(signal: np.ndarray, lag: int) -> np.ndarray:
    """Mark the steps whose movement comes again a period earlier or later."""
    alike = uniform_filter1d((signal[lag:] * signal[:-lag]).sum(axis=1), lag)
    either = np.maximum(np.pad(alike, (lag, 0)), np.pad(alike, (0, lag)))
    return grey_closing(either > 0.15 * np.quantile(either, 0.9), size=2 * lag + 1)
