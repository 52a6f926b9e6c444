"""Which method to try first. Research does not support fixed learning styles, so a learner's
measured recall overrules what they said in the questionnaire."""

from collections.abc import Mapping, Sequence

from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from apps.accounts.models import User
from apps.core.choices import Method
from apps.projects.models import Profile

ENOUGH_REVIEWS = 20
CLEAR_LEAD = 0.05

STATEMENTS = [
    (Method.DEDUCTIVE, _("I want to know the rule before I try a task.")),
    (Method.INDUCTIVE, _("Give me a few examples and I enjoy finding the pattern.")),
    (Method.ERROR_BASED, _("I remember something best after getting it wrong once.")),
    (Method.DIALOGIC, _("Things become clear to me when I talk them through.")),
    (Method.CONTEXTUAL, _("I need to see what something is for in real life.")),
    (Method.AI_ADAPTIVE, _("I get bored when every lesson has the same shape.")),
    (Method.INDUCTIVE, _("I look at the solved exercises before I read the theory.")),
    (Method.CONTEXTUAL, _("I would rather work on a real case than on an exercise.")),
    (Method.DEDUCTIVE, _("A clear definition or formula puts me at ease.")),
    (Method.DIALOGIC, _("I learn better in a relaxed chat than under a test.")),
    (Method.AI_ADAPTIVE, _("What helps me changes from one subject to the next.")),
    (Method.ERROR_BASED, _("I like hunting for the mistake in someone's solution.")),
]


def weights_from(answers: Sequence[int]) -> dict[str, float]:
    """Each method's share of the agreement, from twelve answers of 1 to 5."""
    points = dict.fromkeys(Method.values, 0)
    for (method, _statement), answer in zip(STATEMENTS, answers, strict=True):
        points[method] += answer
    return {method: round(score / sum(answers), 3) for method, score in points.items()}


def preferred(weights: Mapping[str, float]) -> Method | None:
    """The method with the most weight, unless all weigh the same."""
    if len(set(weights.values())) < 2:
        return None
    return Method(max(Method.values, key=lambda method: weights[method]))


def best_recalled(recall: Mapping[str, Sequence[int]]) -> Method | None:
    """The method with clearly the best delayed recall, of two or more with enough reviews."""
    rates = sorted(
        (
            (passed / reviews, m)
            for m, (passed, reviews) in recall.items()
            if reviews >= ENOUGH_REVIEWS
        ),
        reverse=True,
    )
    if len(rates) < 2 or rates[0][0] - rates[1][0] < CLEAR_LEAD:
        return None
    return Method(rates[0][1])


def profile_of(user: User) -> Profile:
    return Profile.objects.filter(user=user).first() or Profile(user=user)


def first_method(profile: Profile) -> Method:
    return best_recalled(profile.recall) or preferred(profile.weights) or Method.AI_ADAPTIVE


def answer_questionnaire(user: User, answers: Sequence[int]) -> Profile:
    fields = {
        "answers": list(answers),
        "weights": weights_from(answers),
        "answered_at": timezone.now(),
    }
    return Profile.objects.update_or_create(user=user, defaults=fields)[0]


def record_recall(user: User, recall: Mapping[str, tuple[int, int]]) -> None:
    """For each method: reviews passed, and reviews taken, at least a day after the lesson."""
    Profile.objects.update_or_create(user=user, defaults={"recall": dict(recall)})
