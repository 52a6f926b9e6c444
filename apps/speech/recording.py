"""A recording in any common format, as the plain sound that a recogniser gets."""

import wave
from collections.abc import Iterator
from dataclasses import dataclass, field
from io import BytesIO
from typing import IO

from django.utils.translation import gettext as _

from apps.core.errors import AppError, TooLarge
from apps.core.limits import MB

MAX_BYTES = 10 * MB
MAX_SECONDS = 30
RATE = 16_000
_BYTES_A_SECOND = 2 * RATE
_WINDOW = RATE // 50
_QUIET = 60  # of 32,768: about -55 dBFS
_MIN_SOUND = 5  # windows: a tenth of a second
# Not playlists or concatenations, with which a file could make FFmpeg open other files.
_CONTAINERS = "wav,matroska,webm,ogg,mov,mp4,m4a,mp3,flac,aac,aiff"


@dataclass(frozen=True)
class Recording:
    samples: bytes = field(repr=False)  # one channel, 16 bits, at RATE

    @property
    def seconds(self) -> float:
        return len(self.samples) / _BYTES_A_SECOND

    @property
    def is_silent(self) -> bool:
        import numpy as np

        samples = np.frombuffer(self.samples, np.int16)
        windows = samples[: len(samples) // _WINDOW * _WINDOW].reshape(-1, _WINDOW)
        return int((windows.std(axis=1) > _QUIET).sum()) < _MIN_SOUND

    def as_wav(self) -> bytes:
        file = BytesIO()
        with wave.open(file, "wb") as wav:
            wav.setparams((1, 2, RATE, 0, "NONE", ""))
            wav.writeframes(self.samples)
        return file.getvalue()


def read_recording(file: IO[bytes], max_seconds: int = MAX_SECONDS) -> Recording:
    import av

    samples = bytearray()
    try:
        for piece in _decoded(BytesIO(file.read(MAX_BYTES))):
            samples += piece
            if len(samples) > (max_seconds + 1) * _BYTES_A_SECOND:
                detail = _("The recording is longer than %(seconds)s seconds. Make a shorter one.")
                raise TooLarge("too_long", detail % {"seconds": max_seconds})
    except (av.FFmpegError, IndexError, ValueError):
        detail = _("This file holds no sound that can be read. Send WAV, WebM, Ogg, MP3 or M4A.")
        raise AppError("not_audio", detail) from None
    return Recording(bytes(samples))


def _decoded(file: BytesIO) -> Iterator[bytes]:
    import av

    resampler = av.AudioResampler("s16", "mono", RATE)
    options = {"format_whitelist": _CONTAINERS}
    with av.open(file, "r", container_options=options, metadata_errors="ignore") as container:
        for frame in container.decode(audio=0):
            yield from (part.to_ndarray().tobytes() for part in resampler.resample(frame))
        yield from (part.to_ndarray().tobytes() for part in resampler.resample(None))
