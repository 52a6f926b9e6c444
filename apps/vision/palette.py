"""The colours of a picture, measured from its pixels.

Pillow's median cut proposes them, and a few rounds of k-means in CIELAB settle them where the
eye would. This module imports numpy, so import it where it is used.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from apps.vision.colour import Swatch

COUNT = 6
SAMPLE_SIDE = 256
_MAX_SHADES = 4000
_ROUNDS = 8
# Distances and chroma are in CIELAB units, where 2 is barely visible and 25 is another colour.
_ALIKE = 6
_APART = 25
_STRONG = 25
_SMALLEST_ACCENT = 0.0005
_XYZ_OVER_WHITE = np.array(
    [[0.43395, 0.37621, 0.18984], [0.21267, 0.71516, 0.07217], [0.01776, 0.10948, 0.87276]]
)

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class _Shades:
    """The picture's histogram: one row for each small cell of the colour cube."""

    rgb: Floats
    lab: Floats
    share: Floats

    def distances(self, centres: Floats) -> Floats:
        squares = (self.lab**2).sum(1)[:, None] - 2 * self.lab @ centres.T + (centres**2).sum(1)
        return np.sqrt(np.maximum(squares, 0))


def measure(image: Image.Image) -> list[Swatch]:
    """Six colours, or all if there are fewer, by falling share of the picture."""
    # Nearest neighbour: averaging would blend thin lettering into colours that are not there.
    size = (min(image.width, SAMPLE_SIDE), min(image.height, SAMPLE_SIDE))
    sample = image.resize(size, Image.Resampling.NEAREST)
    shades = _histogram(sample)
    centres = shades.lab
    if len(centres) > COUNT:
        centres = _with_accent(shades, _settled(shades, _seeds(sample, shades)))
    nearest = shades.distances(centres).argmin(1)
    swatches = [_swatch(shades, nearest == index) for index in np.unique(nearest)]
    return sorted(swatches, key=lambda swatch: -swatch.share)


def _histogram(sample: Image.Image) -> _Shades:
    pixels = np.asarray(sample, dtype=np.int32).reshape(-1, 3)
    codes = pixels[:, 0] << 16 | pixels[:, 1] << 8 | pixels[:, 2]
    packed, counts = np.unique(codes, return_counts=True)
    rgb = np.stack([packed >> 16, packed >> 8 & 255, packed & 255], axis=1).astype(float)
    if len(packed) > _MAX_SHADES:
        cells = np.unique(packed & 0xF8F8F8, return_inverse=True)[1]
        sums = [np.bincount(cells, counts * channel) for channel in rgb.T]
        counts = np.bincount(cells, counts).astype(np.intp)
        rgb = np.stack(sums, axis=1) / counts[:, None]
    return _Shades(rgb, _lab(rgb), counts / counts.sum())


def _lab(rgb: Floats) -> Floats:
    unit = rgb / 255
    linear = np.where(unit > 0.04045, ((unit + 0.055) / 1.055) ** 2.4, unit / 12.92)
    xyz = linear @ _XYZ_OVER_WHITE.T
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116).T
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=1)


def _seeds(sample: Image.Image, shades: _Shades) -> Floats:
    """The median cut's colours. On a card it cuts the paper six ways, so twins are replaced."""
    cut = sample.resize((48, 48), Image.Resampling.NEAREST).quantize(COUNT, kmeans=1)
    proposed = _lab(np.array(cut.getpalette(), dtype=float).reshape(-1, 3)[:COUNT])
    seeds = proposed[:1]
    for colour in proposed[1:]:
        if np.linalg.norm(seeds - colour, axis=1).min() > _ALIKE:
            seeds = np.vstack([seeds, colour])
    while len(seeds) < COUNT:
        worst_served = (shades.share * shades.distances(seeds).min(1) ** 2).argmax()
        seeds = np.vstack([seeds, shades.lab[worst_served]])
    return seeds


def _settled(shades: _Shades, centres: Floats) -> Floats:
    centres = centres.copy()
    for _round in range(_ROUNDS):
        distances = shades.distances(centres)
        weights = (distances.argmin(1) == np.arange(len(centres))[:, None]) * shades.share
        totals = weights.sum(1)
        used = totals > 0
        centres[used] = weights[used] @ shades.lab / totals[used, None]
        centres[~used] = shades.lab[distances.min(1).argmax()]
    return centres


def _with_accent(shades: _Shades, centres: Floats) -> Floats:
    """Give a small area of strong colour a place, at the cost of the two most alike."""
    chroma = np.hypot(*shades.lab[:, 1:].T)
    missed = np.flatnonzero((shades.distances(centres).min(1) > _APART) & (chroma > _STRONG))
    if not len(missed):
        return centres
    candidates = missed[np.argsort(-shades.share[missed])[:50]]
    around = shades.distances(shades.lab[candidates])[missed] < _APART / 2
    areas = shades.share[missed] @ around
    if areas.max() < _SMALLEST_ACCENT:
        return centres
    accent = shades.lab[candidates[areas.argmax()]]
    # In a colourful photo one more stray shade is no accent, and six colours are few.
    if np.hypot(*centres[:, 1:].T).max() > np.hypot(*accent[1:]) and not _has_twins(centres):
        return centres
    return np.vstack([_settled(shades, _one_fewer(shades, centres)), accent])


def _has_twins(centres: Floats) -> bool:
    return any(np.linalg.norm(a - b) < 2 * _ALIKE for a, b in combinations(centres, 2))


def _one_fewer(shades: _Shades, centres: Floats) -> Floats:
    options = [np.delete(centres, index, axis=0) for index in range(len(centres))]
    return min(options, key=lambda rest: shades.share @ shades.distances(rest).min(1))


def _swatch(shades: _Shades, members: NDArray[np.bool_]) -> Swatch:
    share, rgb = shades.share[members], shades.rgb[members]
    # Flat ink keeps its exact value instead of an average with its blurred edges.
    is_flat = share.max() > 0.4 * share.sum()
    colour = rgb[share.argmax()] if is_flat else share @ rgb / share.sum()
    return Swatch("#" + bytes(np.rint(colour).astype(np.uint8)).hex(), float(share.sum()))
