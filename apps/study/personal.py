from collections.abc import Iterator

from apps.accounts.models import User
from apps.study.cards.media import withheld
from apps.study.cards.models import SEALED
from apps.study.models import (
    Card,
    CardImport,
    CardMedia,
    Guide,
    NewProblem,
    PracticeAnswer,
    PracticeTest,
    Question,
    Review,
)


def personal_data(user: User) -> Iterator[tuple[str, object]]:
    answers = PracticeAnswer.objects.filter(test__owner=user)
    yield "study/cards.json", list(Card.objects.of(user).exclude(SEALED).values())
    yield "study/reviews.json", Review.objects.of(user).values().iterator()
    yield "study/new-problems.json", list(NewProblem.objects.filter(card__owner=user).values())
    yield "study/questions.json", list(Question.objects.of(user).values())
    yield "study/tests.json", list(PracticeTest.objects.of(user).values())
    yield "study/test-answers.json", list(answers.values())
    yield "study/guides.json", list(Guide.objects.filter(project__owner=user).values())
    hidden = withheld(Card.objects.of(user))
    for media in CardMedia.objects.of(user).iterator():
        if (media.project_id, media.name) not in hidden:
            yield f"study/media/{media.project_id}/{media.name}", media.file
    uploads = CardImport.objects.of(user)
    yield "study/imports.json", list(uploads.values("id", "project_id", "name", "created_at"))
    for upload in uploads:
        yield f"study/imports/{upload.pk}", upload.file
