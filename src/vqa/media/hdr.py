"""Tone-map HDR (ITU-R BT.2100 HLG and PQ) to ordinary sRGB."""

from functools import cache

import numpy as np

# BT.2408: the brightness of white paper in HDR, and the display that HLG is graded for.
_WHITE_NITS, _HLG_PEAK_NITS = 203, 1000
# Light up to this share of white is kept as it is. Everything brighter shares the range above.
_KNEE = 0.6
_LEVELS = 2**16
_LUMINANCE = np.array([0.2627, 0.6780, 0.0593], np.float32)
_BT2020_TO_BT709 = np.array(
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]], np.float32
)


def tone_map(signal: np.ndarray, hlg: bool, wide_gamut: bool) -> np.ndarray:
    """Turn uint16 HLG or PQ RGB `(height, width, 3)` into uint8 sRGB."""
    if hlg:
        light = _hlg_scene_light()[signal]
        light *= (light @ _LUMINANCE)[..., None] ** 0.2 * (_HLG_PEAK_NITS / _WHITE_NITS)
    else:
        light = _pq_light()[signal]
    if wide_gamut:
        light = np.maximum(light @ _BT2020_TO_BT709.T, 0)
    # One gain for all three channels keeps the hue of highlights.
    peak = np.maximum(np.maximum(light[..., 0], light[..., 1]), np.maximum(light[..., 2], _KNEE))
    excess = (peak - _KNEE) / (1 - _KNEE)
    light *= ((_KNEE + (1 - _KNEE) * excess / (1 + excess)) / peak * (_LEVELS - 1))[..., None]
    return _srgb_codes()[light.astype(np.uint16)]


@cache
def _hlg_scene_light() -> np.ndarray:
    signal = np.linspace(0, 1, _LEVELS)
    bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
    return np.where(signal <= 0.5, signal**2 / 3, bright).astype(np.float32)


@cache
def _pq_light() -> np.ndarray:
    power = np.linspace(0, 1, _LEVELS) ** (1 / 78.84375)
    nits = 10000 * (np.maximum(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power)) ** (1 / 0.1593017578)
    return (nits / _WHITE_NITS).astype(np.float32)


@cache
def _srgb_codes() -> np.ndarray:
    light = np.linspace(0, 1, _LEVELS)
    signal = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return np.round(255 * signal).astype(np.uint8)
