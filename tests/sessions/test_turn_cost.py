import re

from apps.sessions.models import Message
from tests.fixtures.learning import verdict
from tests.support.database import statements_in_any_thread


def statements_of_a_turn(learner):
    with statements_in_any_thread() as statements:
        learner.send("Another answer")
    return sum(not re.search("WHERE.*(watched|holder)|^BEGIN", sql) for sql in statements)


def test_a_turn_costs_the_same_however_long_the_session(learner, provider):
    provider.answers(verdict(False, outcome="none"), times=None)
    learner.send("The first turn of the day makes its counters")
    costs = []
    for length in (30, 3000):
        Message.objects.bulk_create(
            Message(session_id=learner.session_id, role=role, content="Some words")
            for role in ["user", "assistant"] * length
        )
        # A turn that ends before its response begins is read once more, from the database.
        fewest = min(statements_of_a_turn(learner) for _ in range(3))
        reply = [request for request in provider.requests if not request.schema][-1]
        costs.append((fewest, len(reply.text)))
    assert costs[0] == costs[1] and costs[0][0] <= 40
