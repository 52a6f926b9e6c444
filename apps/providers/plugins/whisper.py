"""Whisper on this computer, which hears one recording at a time."""

import asyncio
from collections.abc import Awaitable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import Any

from apps.core.thread_context import in_current_context
from apps.providers.hooks import hookimpl
from apps.providers.speech.files import PREFIX, folder_of
from apps.providers.types import Finish, Result, Route

MAX_TOKENS = 400  # a small model can repeat one word without end

_one_at_a_time = ThreadPoolExecutor(1, thread_name_prefix="whisper")


class Whisper:
    @hookimpl
    def ai_transcribe(self, route: Route, audio: bytes, language: str) -> Awaitable[Result] | None:
        if not route.model.startswith(PREFIX):
            return None
        work = _one_at_a_time.submit(in_current_context(_hear, route, audio, language))
        return asyncio.wrap_future(work)


def _hear(route: Route, audio: bytes, language: str) -> Result:
    model = _loaded(folder_of(route))
    segments, _about = model.transcribe(
        BytesIO(audio),
        language=language if language in model.supported_languages else None,
        temperature=0,
        without_timestamps=True,
        max_new_tokens=MAX_TOKENS,
        vad_filter=True,  # in mere noise, Whisper hears "Thank you."
    )
    return Result("".join(segment.text for segment in segments).strip(), Finish.STOP)


@lru_cache(maxsize=1)
def _loaded(folder: Path) -> Any:
    from faster_whisper import WhisperModel

    return WhisperModel(str(folder), device="cpu", compute_type="int8", cpu_threads=2)
