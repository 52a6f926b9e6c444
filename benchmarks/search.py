"""What a search costs among 10,000 cards and 6,000 messages: `python -m benchmarks.search`.

Wall-clock milliseconds for the page, the best of five, on SQLite or on an empty DATABASE_URL.
"""

import os
import tempfile
from pathlib import Path

from tests.support.installation import Installation

_MEASURE = """
import random, timeit
from django.test import Client
from apps.accounts.joining import add_user
from apps.projects.models import Project
from apps.sessions.models import Message, Session
from apps.study.models import Card

random.seed(1)
syllables = "ma te ción es ra lo sí ti ca de na ür ß pre do in ble".split()
words = ["".join(random.choices(syllables, k=random.randint(1, 4))) for _ in range(20_000)]
text = lambda length: " ".join(random.choices(words, k=length))
user = add_user("learner", "School")
project = Project.objects.create(owner=user, topic="Words")
sessions = [Session.objects.create(owner=user, project=project) for _ in range(60)]
Card.objects.bulk_create(
    Card(owner=user, project=project, front=text(10), back=text(5), question_key=n)
    for n in range(10_000)
)
Message.objects.bulk_create(
    Message(session=sessions[n // 100], content=text(200 if n % 2 else 15)) for n in range(6_000)
)
(browser := Client(SERVER_NAME="localhost")).force_login(user)
print("| Query | Results shown | ms |\\n|---|---|---|")
for query in ["cion", "matecion prelo", "estenografia", "ma te ra lo ca de na zz"]:
    search = lambda: browser.get("/search", {"q": query}).text.count('class="hit"')
    print(f"| {query} | {search()} | {1000 * min(timeit.repeat(search, number=1)):.0f} |")
"""


def main() -> None:
    database = {"DATABASE_URL": os.environ.get("DATABASE_URL", "")}
    with tempfile.TemporaryDirectory() as folder, Installation(Path(folder), **database) as site:
        print(site.python(_MEASURE))


if __name__ == "__main__":
    main()
