from collections.abc import Iterator

from apps.accounts.models import User
from apps.study.models import (
    Card,
    Guide,
    NewProblem,
    PracticeAnswer,
    PracticeTest,
    Question,
    Review,
)


def personal_data(user: User) -> Iterator[tuple[str, object]]:
    answers = PracticeAnswer.objects.filter(test__owner=user)
    yield "study/cards.json", list(Card.objects.of(user).values())
    yield "study/reviews.json", list(Review.objects.of(user).values())
    yield "study/new-problems.json", list(NewProblem.objects.filter(card__owner=user).values())
    yield "study/questions.json", list(Question.objects.of(user).values())
    yield "study/tests.json", list(PracticeTest.objects.of(user).values())
    yield "study/test-answers.json", list(answers.values())
    yield "study/guides.json", list(Guide.objects.filter(project__owner=user).values())
