"""What the study pages cost as a deck grows: `python -m benchmarks.cards`.

One learner on SQLite, with a plan of 60 days. Half of the cards have had two reviews each and are
due over 100 days. Times are CPU milliseconds through Django's test client, the median of 15.
"""

import os
import tempfile
import time
from datetime import timedelta
from statistics import median

SIZES = (1_000, 10_000)


def cpu_ms(work, times=15):
    taken = []
    for _ in range(times):
        start = time.process_time()
        work()
        taken.append(1000 * (time.process_time() - start))
    return median(taken)


def give_history(project, today):
    from django.utils import timezone

    from apps.projects import levels
    from apps.projects.models import Attempt
    from apps.study.models import Card, Review

    cards = list(project.cards.all())[::2]
    for number, card in enumerate(cards):
        card.due_on = today + timedelta(number % 100)
        card.stability, card.difficulty, card.reviewed_at = 20, 5, timezone.now() - timedelta(20)
    Card.objects.bulk_update(cards, ["due_on", "stability", "difficulty", "reviewed_at"], 200)
    passed = {"verdict": "correct", "rating": 3, "delayed": True, "seconds": 10}
    reviews = Review.objects.bulk_create(
        Review(
            owner=project.owner,
            project=project,
            card=card,
            subtopic_id=card.subtopic_id,
            day=today - timedelta(1 + number % 200),
            **passed,
        )
        for number, card in enumerate(cards * 2)
    )
    Attempt.objects.bulk_create(
        Attempt(
            subtopic_id=review.subtopic_id,
            origin="review",
            origin_id=review.card_id,
            answer_id=review.pk,
            task=review.card.question_key,
            outcome="right",
            delayed=True,
            latest_review=number >= len(cards),
        )
        for number, review in enumerate(reviews)
    )
    levels.refresh_all(card.subtopic_id for card in cards)


def measure(size):
    from django.test import Client

    from apps.accounts.models import User
    from apps.projects.models import Project
    from apps.study.cards.collection import import_cards
    from apps.study.reviews.queue import Queue

    user = User.objects.create_user(f"learner{size}")
    today = Queue(user).today
    project = Project.objects.create(
        owner=user, topic="Doubles", target_date=today + timedelta(60), daily_minutes=60
    )
    rows = "".join(f"Twice {n}?,{2 * n},Unit {n % 20}\n" for n in range(size))
    data = f"front,back,subtopic\n{rows}".encode()
    importing = cpu_ms(lambda: import_cards(project, data), times=1)
    give_history(project, today)
    site = Client(headers={"host": "localhost"})
    site.force_login(user, "apps.accounts.backend.Backend")

    def page(path):
        def load():
            assert site.get(path.format(f"/projects/{project.pk}")).status_code == 200

        return load

    def one_review():
        [card] = Queue(user).next_cards(1)
        htmx = {"HX-Request": "true"}
        site.post("/review", {"card": card.pk, "answer": card.back}, headers=htmx)
        site.post(
            "/review", {"review": card.reviews.get(rating=None).pk, "rating": 3}, headers=htmx
        )

    return {
        "review page": cpu_ms(page("/review")),
        "answer and rate a card": cpu_ms(one_review),
        "card list": cpu_ms(page("{}/cards")),
        "mastery and plan": cpu_ms(page("{}/mastery")),
        "progress": cpu_ms(page("/progress")),
        "import the file": importing,
        "export .apkg": cpu_ms(page("{}/cards.apkg"), times=3),
    }


def main():
    import django

    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(
            DJANGO_SETTINGS_MODULE="config.settings",
            PELDANO_DATA_DIR=folder,
            DATABASE_URL="",
            REDIS_URL="",
        )
        django.setup()
        from apps.ops.prepare import prepare_database

        prepare_database()
        results = [measure(size) for size in SIZES]
    print(f"{'CPU ms':24}" + "".join(f"{size:>10,}" for size in SIZES))
    for name in results[0]:
        print(f"{name:24}" + "".join(f"{result[name]:10.1f}" for result in results))


if __name__ == "__main__":
    main()
