from datetime import timedelta

from django.db import models
from django.db.models import Q

from apps.accounts.models import Owned
from apps.core.choices import Method
from apps.grading.models import Graded
from apps.study.cards.models import Card
from apps.study.reviews.schedule import PROPOSED, Rating

A_DAY = timedelta(hours=24)


class Review(Owned, Graded):
    """An answer to a card. It is open until it has a rating."""

    card = models.ForeignKey(Card, models.CASCADE, related_name="reviews")
    rating = models.PositiveSmallIntegerField(choices=Rating, null=True)
    day = models.DateField()  # in the learner's calendar
    seconds = models.PositiveSmallIntegerField(default=0)
    first = models.BooleanField(default=False)  # it started a new card
    # A day or more since the learner saw the card's answer or had a lesson on its subtopic.
    delayed = models.BooleanField(default=False)
    # Set on a card's first delayed review after a lesson: the test of that lesson's method.
    method = models.CharField(max_length=12, choices=Method, blank=True)
    new_problem = models.BooleanField(default=False)  # asked in place of the card's own question
    before = models.JSONField(null=True)  # the card's memory, for undo

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["card"], condition=Q(rating=None), name="one_open_review"
            )
        ]
        indexes = [
            models.Index(fields=["owner", "day"]),
            models.Index(fields=["owner"], condition=Q(rating=None), name="open_reviews"),
        ]

    def __str__(self) -> str:
        return f"Review {self.pk}"

    @property
    def is_missed(self) -> bool:
        """Rated Again, or not found correct. The learner may have overruled a lack of verdict."""
        if self.is_undecided and self.rating:
            return self.rating <= Rating.HARD
        return self.verdict != self.Verdict.CORRECT or self.rating == Rating.AGAIN

    @property
    def proposed_rating(self) -> Rating | None:
        return PROPOSED.get(self.verdict)


class NewProblem(models.Model):
    """A problem of the same kind as a mistake's card, to be asked once in its place."""

    card = models.ForeignKey(Card, models.CASCADE, related_name="new_problems")
    question = models.TextField()
    answer = models.TextField()
    shown = models.BooleanField(default=False)  # the card's next answer is graded against it

    def __str__(self) -> str:
        return f"Problem {self.pk}"
