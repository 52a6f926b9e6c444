"""What the study pages cost as a deck grows: `python -m benchmarks.cards`.

One learner on SQLite, with a plan of 60 days. Half of the cards have had two reviews each and are
due over 100 days. Times are CPU milliseconds through Django's test client, the median of 15.

With `--imports`, it imports the largest table, and 20,000 Anki notes with 200,000 reviews.
With `--lessons`, it times lessons' first tokens on a real server while one learner, and then four,
send that package to the API.
"""

import io
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from datetime import timedelta
from itertools import pairwise
from pathlib import Path
from statistics import median

import httpx

from benchmarks.streaming import contenders, upstream
from benchmarks.temporary_site import temporary_site
from benchmarks.uploads import STREAMS, first_tokens
from tests.support.installation import Installation

SIZES = (1_000, 10_000)
IMPORTERS, ROUNDS = (1, 4), 8  # learners who import at once, and the most rounds of turns meanwhile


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
    from apps.study.cards.importing import import_cards
    from apps.study.reviews.queue import Queue

    user = User.objects.create_user(f"learner{size}")
    today = Queue(user).today
    project = Project.objects.create(
        owner=user, topic="Doubles", target_date=today + timedelta(60), daily_minutes=60
    )
    rows = "".join(f"Twice {n}?,{2 * n},Unit {n % 20}\n" for n in range(size))
    data = f"front,back,subtopic\n{rows}".encode()
    importing = cpu_ms(lambda: import_cards(project, io.BytesIO(data)), times=1)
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


def large_package(folder, notes=20_000, reviews=10):
    from anki.collection import AddNoteRequest

    from tests.support.anki import Anki

    anki = Anki(Path(folder))
    source, requests = anki.collection, []
    kinds = [source.models.by_name(name) for name in ("Basic", "Cloze")]
    decks = [source.decks.id(f"Words::Unit {unit}") for unit in range(20)]
    for n in range(notes):
        note = source.new_note(kinds[n % 4 == 0])
        front = f"Word {n} is {{{{c1::palabra {n}}}}}" if n % 4 == 0 else f"Word <b>{n}</b>?"
        note.fields = [front, f"<div>palabra {n}</div><div><i>A sentence with it.</i></div>"]
        note.tags = ["words"]
        requests.append(AddNoteRequest(note, decks[n % 20]))
    source.add_notes(requests)
    source.db.execute(
        "UPDATE cards SET type = 2, queue = 2, ivl = 40, due = id % 90, factor = 2500"
    )
    for round_ in range(reviews):
        at = f"{int(time.time() * 1000)} - 100000 * ({round_ * notes} + row_number() OVER ())"
        row = f"{at}, id, -1, 3, 40, 16, 2500, 6000, 1"
        source.db.execute(f"INSERT INTO revlog SELECT {row} FROM cards")
    return anki.export()


def measure_imports(folder):
    """The longest batch is the longest that another writer waits on SQLite."""
    from apps.accounts.models import User
    from apps.projects.models import Project
    from apps.study.cards.importing import import_cards

    user = User.objects.create_user("importer")
    rows = "".join(f"Twice {n}?,{2 * n},maths,Unit {n % 20}\n" for n in range(20_000))
    files = {
        "table": f"front,back,tags,subtopic\n{rows}".encode(),
        "package": large_package(folder),
    }
    for name, data in files.items():
        project = Project.objects.create(owner=user, topic=name)
        for label in (name, f"{name} again"):
            marks, wall, cpu = [], time.monotonic(), time.process_time()
            result = import_cards(
                project,
                io.BytesIO(data),
                progress=lambda *_, m=marks: m.append(time.process_time()),
            )
            print(
                f"{label:14}{len(data) / 1e6:5.1f} MB {result.added:6} cards "
                f"{result.reviews:7} reviews"
                f"{time.process_time() - cpu:6.1f} s CPU{time.monotonic() - wall:6.1f} s wall, "
                f"longest batch {1000 * max(b - a for a, b in pairwise(marks)):.0f} ms CPU"
            )


def import_together(senders, package):
    """Runs in a process of its own, so that sending does not delay the timing of the turns."""

    def send(sender):
        url, headers = sender
        with httpx.Client(base_url=url, headers=headers, timeout=600, trust_env=False) as api:
            project = api.get("/api/projects").json()["results"][0]["id"]
            files = {"file": ("Words.apkg", package)}
            answer = api.post(f"/api/projects/{project}/cards/import", files=files)
            assert answer.json()["added"] == 20_000

    began = time.perf_counter()
    with ThreadPoolExecutor(len(senders)) as pool:
        list(pool.map(send, senders))
    return time.perf_counter() - began


def measure_lessons(server, package):
    def report(name, times):
        print(f"First token {name}: median {median(times):.0f} ms, slowest {max(times):.0f} ms")

    first_tokens(server)  # warms the server up
    report("alone", first_tokens(server) + first_tokens(server))
    for count in IMPORTERS:
        senders = [(ask.url.partition("/api/")[0], ask.headers) for ask in server.asks(count)]
        with ProcessPoolExecutor(1) as pool:
            imports, busy = pool.submit(import_together, senders, package), []
            while len(busy) < STREAMS * ROUNDS and not imports.done():
                busy += first_tokens(server)
        report(f"beside {count} of them, imported in {imports.result():.1f} s", busy)


def serve_and_measure_lessons():
    with (
        tempfile.TemporaryDirectory() as folder,
        Installation(Path(folder, "upstream"), (sys.executable, upstream.__file__)) as source,
    ):
        package, address = large_package(folder), source.start().says(r"http\S+/v1")[0]
        site = Installation(Path(folder, "site"))
        learners = sum(IMPORTERS) + STREAMS * (ROUNDS * len(IMPORTERS) + 3)
        with contenders.peldano("", site, address, contenders.QUESTION, ["button"], learners) as [
            server
        ]:
            measure_lessons(server, package)


def main():
    if "--lessons" in sys.argv:
        return serve_and_measure_lessons()
    with temporary_site() as folder:
        if "--imports" in sys.argv:
            return measure_imports(folder)
        results = [measure(size) for size in SIZES]
    print(f"{'CPU ms':24}" + "".join(f"{size:>10,}" for size in SIZES))
    for name in results[0]:
        print(f"{name:24}" + "".join(f"{result[name]:10.1f}" for result in results))


if __name__ == "__main__":
    main()
