import io
import shutil
import subprocess
import wave

import numpy as np

from tests.fixtures.browser import need


def noise(seconds=2, loudness=3000):
    samples = np.random.default_rng(1).normal(0, loudness, int(seconds * 8000))
    file = io.BytesIO()
    with wave.open(file, "wb") as wav:
        wav.setparams((1, 2, 8000, 0, "NONE", ""))
        wav.writeframes(samples.astype(np.int16).tobytes())
    return file.getvalue()


def spoken(text, lang):
    program = need(shutil.which("espeak-ng"), "No espeak-ng on the PATH.")
    return subprocess.check_output([program, "-v", lang, "-s", "140", "--stdout", text])
