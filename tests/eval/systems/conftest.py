import numpy as np
import pytest

from vqa.media.write import write_video


@pytest.fixture(scope="session")
def sliding(tmp_path_factory):
    """Eight noisy seconds. A red square slides from 1 to 2 s and from 4 to 7 s; the exposure jumps at 3 s."""
    noise = np.random.default_rng(0)

    def frames():
        for time in np.arange(160) / 20:
            left = round(10 + 25 * (np.clip(time - 1, 0, 1) + np.clip(time - 4, 0, 3)))
            pixels = noise.normal(200, 3, (120, 160, 3))
            pixels[40:80, left : left + 40] = (220, 20, 20)
            yield np.clip(pixels + 25 * (time >= 3), 0, 255).astype(np.uint8)

    path = tmp_path_factory.mktemp("systems") / "sliding.mp4"
    write_video(path, frames(), 20)
    return path
