"""A phrase to practise, written for the learner's project."""

from collections.abc import Sequence

from django.utils import translation
from django.utils.translation import gettext as _
from pydantic import BaseModel, Field

from apps.core.quoting import quoted
from apps.generations.actions import acting
from apps.generations.call import Call, Unusable
from apps.generations.gateway import ask
from apps.projects.models import Project
from apps.projects.syllabus import uncovered
from apps.prompts.library import prompt
from apps.providers.types import Message
from apps.quotas.models import Meter
from apps.speech.alignment import words_of
from apps.speech.pronunciation import MAX_PHRASE_LENGTH, require_language

MAX_TOKENS = 400
MAX_RECENT = 10


class Phrase(BaseModel):
    phrase: str = Field(max_length=MAX_PHRASE_LENGTH)
    translation: str = Field("", max_length=300)
    tip: str = Field("", max_length=300)


def new_phrase(project: Project, recent: Sequence[str] = ()) -> Phrase:
    """One generation. `recent` are the phrases not to repeat."""
    require_language(project)
    with translation.override("en"):
        system = prompt(
            "study.phrase",
            learned=project.get_learning_language_display(),
            language=project.get_lang_display(),
        )
    about = {
        "topic": project.topic,
        "goal": project.goal,
        "hard_right_now": project.current_problem,
        "subtopic": str(uncovered(project.pk).first() or ""),
        "already_practised": list(recent)[-MAX_RECENT:],
    }
    call = Call("phrase", system, [Message("user", quoted("project", about))], MAX_TOKENS)
    with acting(project.owner, Meter.GENERATIONS) as action:
        return ask(action, call, Phrase, check=_has_words, cached=False).value


def _has_words(made: Phrase) -> None:
    if not words_of(made.phrase):
        raise Unusable(_("The model wrote no phrase. Try again, or type your own."))
