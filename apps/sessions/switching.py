"""When to suggest another method. The learner decides."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean

from django.utils.translation import gettext as _

from apps.core.choices import Method
from apps.projects.models import Profile
from apps.projects.profile import best_recalled, profile_of
from apps.sessions.models import Rating, Session

RATINGS_COMPARED = 3
# With nothing else to go by, the method with the least pressure comes first.
CALM_FIRST = ["dialogic", "contextual", "inductive", "deductive", "ai_adaptive", "error_based"]


@dataclass(frozen=True)
class Recommendation:
    recommended: bool
    method: Method | None
    reason: str


def is_stuck(ratings: Sequence[Rating]) -> bool:
    """Over the last three, oldest first: understanding has not risen, and stress is high."""
    last = ratings[-RATINGS_COMPARED:]
    return (
        len(last) == RATINGS_COMPARED
        and last[-1].understanding <= last[0].understanding
        and mean(rating.stress for rating in last) > 3
    )


def recommendation(session: Session) -> Recommendation:
    latest = Rating.objects.filter(session__project=session.project_id).order_by(
        "-created_at", "-pk"
    )
    ratings = list(latest[:RATINGS_COMPARED])[::-1]
    if len(ratings) < RATINGS_COMPARED:
        return Recommendation(False, None, _("It takes three ratings to see a trend."))
    if not is_stuck(ratings):
        return Recommendation(False, None, _("Your last three ratings give no reason to switch."))
    tried = {rating.method for rating in ratings}
    if session.method not in tried:
        return Recommendation(False, None, _("You have just switched. Give this method a try."))
    profile = profile_of(session.owner)
    reason = _("In your last three ratings, understanding did not rise and stress was high.")
    best = best_recalled(profile.recall)
    if best and best != session.method:
        evidence = _("Days later, you recall most of what you learned with “%(method)s”.")
        return Recommendation(True, best, f"{reason} {evidence % {'method': best.label}}")
    return Recommendation(True, _untried(profile, tried), reason)


def _untried(profile: Profile, tried: set[str]) -> Method:
    others = [method for method in CALM_FIRST if method not in tried]
    return Method(max(others, key=lambda method: profile.weights.get(method, 0)))
