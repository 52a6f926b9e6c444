"""Grading a typed answer: rules first, then a model, else the learner."""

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

    An appeal asks the model for a second, fresh look. What rules have proved, no model overrules.
    """
    with translation.override(typed.lang):
        if decided := by_rules(typed):
            return _upheld(decided) if appeal and decided.verdict != Verdict.CORRECT else decided
    try:
        routes = [route for route in routes_for(user) if not route.is_tiny]
        if not routes:
            return _unsure(typed)
        with acting(user, Meter.TURNS, routes) as action:
            return by_model(action, typed, appeal=appeal)
    except NoProvider:
        return _unsure(typed)
    except (ProviderError, Unusable) as failure:
        return _unsure(typed, failure.detail)


def _upheld(decided: Grade) -> Grade:
    note = _(
        "This was checked exactly, so a model cannot change it. If the card is wrong, edit it."
    )
    return Grade(decided.verdict, decided.decided_by, f"{decided.feedback} {note}")


def _unsure(typed: Typed, cause: str = "") -> Grade:
    with translation.override(typed.lang):
        if relation_of(typed) == Relation.OTHER_FORM:
            advice = _("The value is right. Check whether it is in the form that was asked for.")
        else:
            advice = _("Compare your answer with the expected one and decide for yourself.")
    return Grade(Verdict.UNSURE, Decider.NONE, f"{cause} {advice}".strip(), can_retry=bool(cause))
