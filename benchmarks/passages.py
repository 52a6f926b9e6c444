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
    from apps.materials.citations import links_to
    from apps.materials.intake import add_material
    from apps.materials.retrieval import as_prompt_data, passages_for
    from apps.materials.search import searchable
    from apps.projects.models import Project

    project = Project.objects.create(owner=user, topic=prose(1))
    book = ContentFile(pdf_of(*(prose(30) for _ in range(pages))), "Book.pdf")
    start, own = sum(os.times()[:4]), time.process_time()  # with and without the child processes
    run_job(add_material(project, book).job_id)
    reading, own = sum(os.times()[:4]) - start, time.process_time() - own

    taken = []
    for _ in range(TURNS):
        asked, answer, search = prose(8), prose(2), " ".join(prose(1).split()[:6])
        start = time.process_time()
        found = passages_for(searchable(project.pk), "en", project.topic, asked, answer, search)
        links = as_prompt_data(found) and links_to(found)
        taken.append(1000 * (time.process_time() - start))
        assert links
    passages = project.materials.get().document.passage_count
    print(
        f"{pages} pages, {passages} passages, read and indexed in {reading:.1f} s",
        f"({own:.1f} s of it in the server). A turn:",
        end=" ",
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
