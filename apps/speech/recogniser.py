"""Turning a recording into text, and what a page says about that beforehand."""

from dataclasses import dataclass
from typing import IO

from apps.accounts.models import User
from apps.generations.transcription import transcribe
from apps.providers.errors import NoProvider
from apps.providers.speech.files import is_fetched
from apps.providers.speech.routes import speech_routes_for
from apps.speech.recording import read_recording

MAX_DICTATION_SECONDS = 60


@dataclass(frozen=True)
class Recogniser:
    missing: str = ""  # why there is none, and how to get one
    is_local: bool = False
    must_download: bool = False
    max_seconds: int = MAX_DICTATION_SECONDS


def recogniser_for(user: User) -> Recogniser:
    try:
        routes = speech_routes_for(user)
    except NoProvider as error:
        return Recogniser(missing=error.detail)
    return Recogniser(
        is_local=all(route.is_local for route in routes),
        must_download=routes[0].is_local and not is_fetched(routes[0]),
    )


def text_of(
    user: User, audio: IO[bytes], language: str = "", max_seconds: int = MAX_DICTATION_SECONDS
) -> str:
    """Without a language, the recogniser detects it. Silence costs nothing; nothing is stored."""
    recording = read_recording(audio, max_seconds)
    if recording.is_silent:
        return ""
    return transcribe(user, recording.as_wav(), recording.seconds, language).value.strip()
