"""Grading a typed answer: rules first, then a model, else the learner."""

from dataclasses import replace

from django.utils import translation
from django.utils.translation import gettext as _

from apps.accounts.models import User
from apps.generations.actions import acting
from apps.generations.call import Unusable
from apps.grading.equivalence.relation import Relation
from apps.grading.model_grader import by_model
from apps.grading.rules import by_rules, relation_of
from apps.grading.types import Decider, Grade, Typed, Verdict
from apps.providers.errors import NoProvider, ProviderError
from apps.providers.routes import routes_for
from apps.quotas.models import Meter

__all__ = ["Decider", "Grade", "Typed", "Verdict", "grade"]


def grade(user: User, typed: Typed, appeal: bool = False) -> Grade:
    """The feedback is plain text in `typed.lang`. Raises OverQuota; call it in no transaction.

    An appeal goes to the model whatever the rules found, and the model's verdict stands.
    """
    with translation.override(typed.lang):
        ruled = by_rules(typed)
    if ruled and not (appeal and ruled.verdict != Verdict.CORRECT and typed.answer.strip()):
        return ruled
    try:
        if routes := [route for route in routes_for(user) if not route.is_tiny]:
            with acting(user, Meter.TURNS, routes) as action:
                return by_model(action, typed, appeal=appeal)
    except NoProvider:
        pass
    except (ProviderError, Unusable) as failure:
        return _without_model(typed, ruled, appeal, failure.detail)
    return _without_model(typed, ruled, appeal)


def _without_model(typed: Typed, ruled: Grade | None, appeal: bool, failure: str = "") -> Grade:
    """The rules' verdict if there is one, and else the learner's turn to compare."""
    with translation.override(typed.lang):
        given = ruled or Grade(Verdict.UNSURE, Decider.NONE, _advice(typed))
        cause = failure
        if appeal and not failure:
            cause = _("An appeal needs a model, and none that can grade is connected.")
    return replace(given, feedback=f"{cause} {given.feedback}".strip(), can_retry=bool(failure))


def _advice(typed: Typed) -> str:
    if relation_of(typed) == Relation.OTHER_FORM:
        return _("As mathematics the two are equal. Check whether the way it is written matters.")
    return _("Compare your answer with the expected one and decide for yourself.")
