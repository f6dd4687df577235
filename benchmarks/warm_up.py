"""What each model sees before it is timed, so that its weights are in memory and its kernels built."""

import numpy as np

from vqa.media import Footage, open_footage
from vqa.synth.draw import street

FRAMES = 12


def warm_up_footage() -> Footage:
    picture = street(160, 90).pixels()
    frames = np.stack([np.roll(picture, 4 * number, axis=1) for number in range(FRAMES)])
    return open_footage(frames, (np.arange(FRAMES) / 8).tolist())
