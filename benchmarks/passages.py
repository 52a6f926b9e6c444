"""What a book adds to a turn: `python -m benchmarks.passages`.

The book is a generated PDF of 450 words a page, whose vocabulary follows Zipf's law. Times are CPU
milliseconds on SQLite for all that a turn does with materials: search, fetch and compose.
"""

import os
import random
import tempfile
import time
from itertools import accumulate
from statistics import median, quantiles

from tests.support.pdfs import pdf_of

PAGES = (500, 2000)
TURNS = 200
rng = random.Random(1)
SYLLABLES = [consonant + vowel for consonant in "bcdfglmnprstv" for vowel in "aeiou"]
VOCABULARY = ["the", "of", "and", "to", "a", "in", "is", "that"]
VOCABULARY += ["".join(rng.choices(SYLLABLES, k=rng.randint(2, 4))) for _ in range(20_000)]
ZIPF = list(accumulate(1 / rank for rank in range(1, len(VOCABULARY) + 1)))


def prose(sentences):
    return " ".join(
        " ".join(rng.choices(VOCABULARY, cum_weights=ZIPF, k=15)) + "." for _ in range(sentences)
    )


def measure(user, pages):
    from django.core.files.base import ContentFile

    from apps.jobs.runner import run_job
    from apps.materials.intake import add_material
    from apps.projects.models import Project
    from apps.providers.types import Message
    from apps.sessions import prompting
    from apps.sessions.lifecycle import start_session
    from apps.sessions.sources import with_sources

    session = start_session(Project.objects.create(owner=user, topic=prose(1)))
    book = ContentFile(pdf_of(*(prose(30) for _ in range(pages))), "Book.pdf")
    start = sum(os.times()[:4])  # with PDFium's process
    run_job(add_material(session.project, book).job_id)
    reading = sum(os.times()[:4]) - start

    taken = []
    for _ in range(TURNS):
        history = [Message("assistant", prose(8)), Message("user", prose(2))]
        lesson = prompting.Lesson(session.method, session.cycle_step, "en", {}, history)
        call = prompting.Call("reply", "", history, 1)
        start = time.process_time()
        _call, links = with_sources(call, session, lesson, history[-1].content)
        taken.append(1000 * (time.process_time() - start))
        assert links
    passages = session.project.materials.get().passage_count
    print(
        f"{pages} pages, {passages} passages, read and indexed in {reading:.1f} s. A turn:", end=" "
    )
    print(
        f"median {median(taken):.1f} ms, p95 {quantiles(taken, n=20)[-1]:.1f}, first {taken[0]:.1f}"
    )


def main():
    import django

    django.setup()
    from apps.accounts.models import User
    from apps.ops.prepare import prepare_database

    prepare_database()
    user = User.objects.create_user("learner")
    for pages in PAGES:
        measure(user, pages)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(DJANGO_SETTINGS_MODULE="config.settings", PELDANO_DATA_DIR=folder)
        os.environ.update(DATABASE_URL="", REDIS_URL="")
        main()
