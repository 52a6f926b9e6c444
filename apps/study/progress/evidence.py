"""The answers behind one subtopic's level."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Count, OuterRef, Q, QuerySet, Subquery, TextField, Value
from django.db.models.functions import Coalesce
from django.shortcuts import get_object_or_404

from apps.projects import levels
from apps.projects.models import Attempt, Project, Subtopic
from apps.projects.syllabus import key_of
from apps.sessions.models import Turn
from apps.sessions.record import with_conversations_marked
from apps.study.models import Card, PracticeAnswer, Review

Origin = Attempt.Origin
_LATEST = 5
_ALONE = Q(outcome=Attempt.Outcome.RIGHT, aided=False)
_RECALLED = Q(outcome=Attempt.Outcome.RIGHT, delayed=True)


def subtopic_of(project: Project, subtopic: str = "", subtopic_id: int | None = None) -> Subtopic:
    which = Q(pk=subtopic_id) if subtopic_id else Q(key=key_of(subtopic))
    return get_object_or_404(project.subtopics, which)


@dataclass(frozen=True)
class Evidence:
    """Each list holds the latest five of its kind."""

    subtopic: Subtopic

    @property
    def attempts(self) -> QuerySet[Attempt]:
        return with_conversations_marked(self.subtopic.attempts.order_by("-created_at", "-pk"))

    @property
    def counts(self) -> dict[str, int]:
        counted = self.subtopic.attempts.aggregate(
            attempts=Count("pk"),
            shown=Count("task", filter=_ALONE, distinct=True),
            retained=Count("pk", filter=_RECALLED),
        )
        return counted | {"cards": self.subtopic.cards.filter(status=Card.Status.ACTIVE).count()}

    @property
    def recall(self) -> levels.Recall:
        return levels.recall_of(self.subtopic)

    @property
    def solved_alone(self) -> list[Attempt]:
        """One answer for each task."""
        by_task: dict[str, Attempt] = {}
        for attempt in self.attempts.filter(_ALONE).iterator(50):
            by_task.setdefault(attempt.task, attempt)
            if len(by_task) == _LATEST:
                break
        return list(by_task.values())

    @property
    def recalled(self) -> list[Attempt]:
        return list(self.attempts.filter(_RECALLED)[:_LATEST])

    @property
    def shown(self) -> list[Attempt]:
        return self._messages(_ALONE)

    @property
    def turns(self) -> list[Attempt]:
        return self._messages(~_ALONE)

    @property
    def retained(self) -> list[Review]:
        return self._answers(Review.objects.select_related("card"), _RECALLED)

    @property
    def reviews(self) -> list[Review]:
        others = Q(origin=Origin.REVIEW) & ~_RECALLED
        return self._answers(Review.objects.select_related("card"), others)

    @property
    def test_answers(self) -> list[PracticeAnswer]:
        tests = Q(origin__in=[Origin.TEST, Origin.PLACEMENT])
        return self._answers(PracticeAnswer.objects.select_related("test", "subtopic"), tests)

    def _messages(self, which: Q) -> list[Attempt]:
        """With `evidence`: the words of the message that the evaluator quoted for a pass."""
        turns = Turn.objects.filter(user_message=OuterRef("answer_id")).order_by("-evidence")
        quoted = Coalesce(
            Subquery(turns.values("evidence")[:1]), Value(""), output_field=TextField()
        )
        return list(
            self.attempts.filter(which, origin=Origin.LESSON).annotate(evidence=quoted)[:_LATEST]
        )

    def _answers(self, rows: QuerySet[Any], which: Q) -> list[Any]:
        ids = self.attempts.filter(which).values_list("answer_id", flat=True)[:_LATEST]
        return list(rows.filter(pk__in=list(ids)).order_by("-pk"))
