"""One attempt at saying a phrase."""

from dataclasses import dataclass
from typing import IO

from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.projects.models import Project
from apps.speech import alignment
from apps.speech.alignment import PASS_MARK, Status, Word
from apps.speech.recogniser import text_of
from apps.speech.recording import MAX_SECONDS

MAX_PHRASE_LENGTH = 200
MAX_NAMED = 4


@dataclass(frozen=True)
class Attempt:
    matches: bool
    score: float
    feedback: str
    missed_sounds: list[str]
    transcript: str
    words: list[Word]


def require_language(project: Project) -> None:
    if not project.is_language:
        detail = _("Pronunciation is for languages. Edit the project to name the one you learn.")
        raise AppError("not_a_language", detail)


def check_pronunciation(project: Project, phrase: str, audio: IO[bytes]) -> Attempt:
    """Silence reaches no recogniser and costs nothing. Nothing is stored."""
    require_language(project)
    if not alignment.words_of(phrase):
        raise AppError("no_phrase", _("The phrase has no words. Type one, or ask for one."))
    lang = project.learning_language
    transcript = text_of(project.owner, audio, lang, MAX_SECONDS)
    words = alignment.align(phrase, transcript, lang)
    score, missed = alignment.score_of(words), alignment.missed_sounds(words)
    return Attempt(score >= PASS_MARK, score, _feedback(score, words), missed, transcript, words)


def _feedback(score: float, words: list[Word]) -> str:
    if not any(word.heard for word in words):
        return _("No speech was heard. Check the microphone, move closer and try again.")
    if score < PASS_MARK / 2:
        return _("That did not sound like this phrase. Say it again, a little more slowly.")
    unclear = [word.word for word in words if word.status in (Status.NEAR, Status.MISSED)]
    named = {"words": ", ".join(unclear[:MAX_NAMED])}
    if score >= PASS_MARK:
        if unclear:
            return _("You were understood. Still unclear: %(words)s.") % named
        return _("Every word was understood.")
    if unclear:
        return _("Not quite understood yet. Practise these, then try again: %(words)s.") % named
    return _("Other words were heard as well. Say just the phrase.")
