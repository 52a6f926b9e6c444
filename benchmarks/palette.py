"""Peldaño's palette beside colorthief's: `python -m benchmarks.palette`.

Error is the mean CIEDE2000 from each pixel to the nearest of six colours. Time is CPU time from
the bytes of a JPEG to the result, decoding included, best of three; colorthief has its defaults.
"""

import io
import os
import sys
import time
from pathlib import Path
from statistics import mean

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
import skimage.data
from colorthief import ColorThief
from PIL import Image
from skimage.color import deltaE_ciede2000, rgb2lab

from apps.vision.analysis import analyse_file

# The colour photographs that come inside scikit-image's wheel.
PHOTOS = [
    *("astronaut.png", "chelsea.png", "coffee.png", "hubble_deep_field.jpg", "ihc.png"),
    *("motorcycle_left.png", "retina.jpg", "rocket.jpg"),
]
MAX_ERROR, MIN_SPEED = 0.85, 20


def ours(content):
    return [tuple(bytes.fromhex(c[1:])) for c in analyse_file(io.BytesIO(content))["colors"]]


def baseline(content):
    return ColorThief(io.BytesIO(content)).get_palette(color_count=6)


def error(image, colours):
    pixels = rgb2lab(np.asarray(image.resize((300, 300), Image.Resampling.NEAREST)))
    palette = rgb2lab(np.array([colours]).clip(0, 255).astype(np.uint8))[0]
    distances = [deltaE_ciede2000(pixels, np.broadcast_to(c, pixels.shape)) for c in palette]
    return float(np.min(distances, axis=0).mean())


def measured(method, image):
    out = io.BytesIO()
    image.save(out, "JPEG", quality=90)
    times = []
    for _ in range(3):
        start = time.process_time()
        colours = method(out.getvalue())
        times.append(time.process_time() - start)
    return error(image, colours), min(times) * 1000


def at_12_megapixels(image):
    scale = (12e6 / (image.width * image.height)) ** 0.5
    return image.resize([round(side * scale) for side in image.size], Image.Resampling.BICUBIC)


def compare(title, images):
    print(f"\n{title:24} error: ours  colorthief    ms: ours  colorthief")
    rows = []
    for name, image in images:
        (our_error, our_ms), (their_error, their_ms) = (
            measured(m, image) for m in (ours, baseline)
        )
        rows.append((our_error, their_error, our_ms, their_ms))
        print(f"{name:24} {our_error:11.2f} {their_error:11.2f} {our_ms:11.0f} {their_ms:11.0f}")
    our_error, their_error, our_ms, their_ms = map(mean, zip(*rows, strict=True))
    print(f"{'mean':24} {our_error:11.2f} {their_error:11.2f} {our_ms:11.0f} {their_ms:11.0f}")
    print(f"{our_error / their_error:.2f}× the error, {their_ms / our_ms:.1f}× the speed")
    return our_error / their_error, their_ms / our_ms


def main():
    folder = Path(skimage.data.__file__).parent
    photos = [(name, Image.open(folder / name).convert("RGB")) for name in PHOTOS]
    small_error, _ = compare("As shipped", photos)
    large_error, speed = compare("At 12 MP", ((n, at_12_megapixels(i)) for n, i in photos))
    if max(small_error, large_error) > MAX_ERROR or speed < MIN_SPEED:
        sys.exit(f"Missed: at most {MAX_ERROR}× the error, at least {MIN_SPEED}× the speed.")


if __name__ == "__main__":
    main()
