"""Each feature defines its own models. Django finds them here."""

from apps.study.cards.models import Card, CardImport, CardMedia
from apps.study.guide.models import Guide
from apps.study.questions.models import PracticeAnswer, PracticeTest, Question
from apps.study.reviews.models import NewProblem, Review

__all__ = [
    "Card",
    "CardImport",
    "CardMedia",
    "Guide",
    "NewProblem",
    "PracticeAnswer",
    "PracticeTest",
    "Question",
    "Review",
]
