from itertools import count

import pytest

from apps.accounts.models import User
from apps.classes.assignments.lifecycle import assign
from apps.classes.models import Work
from apps.classes.people import members
from apps.projects import attempts
from apps.projects.models import Attempt, Project, Subtopic
from apps.projects.syllabus import replace_syllabus
from apps.sessions.homework.exercises import add_sheet
from tests.fixtures.people import api_as

TITLES = ["Halves", "Adding", "Dividing"]


@pytest.fixture
def teacher(make_user):
    return make_user("marta", is_owner=True, display_name="Marta Ruiz")


@pytest.fixture
def teachers(teacher):
    """The teacher's API client."""
    return api_as(teacher)


@pytest.fixture
def school_class(teacher):
    return members.create_class(teacher, "3B")


@pytest.fixture
def pupils(school_class):
    organization = school_class.organization
    made = [
        User.objects.create_user(name, organization=organization)
        for name in ("ana", "ben", "cem", "dora", "eli")
    ]
    members.enrol(school_class, made)
    return made


@pytest.fixture
def unit(teacher):
    project = Project.objects.create(owner=teacher, topic="Fractions", tutor_note="Use bars.")
    replace_syllabus(project, TITLES)
    add_sheet(project, ["1/2 + 1/3", "1/4 + 1/4"])
    return project


@pytest.fixture
def assignment(school_class, pupils, unit):
    return assign(school_class, unit)


@pytest.fixture
def copy_of(assignment):
    return lambda pupil: Work.objects.get(assignment=assignment, pupil=pupil).project


@pytest.fixture
def answer(copy_of):
    """Put a test answer on a pupil's record."""
    ids = count(1)

    def give(pupil, outcome, title="Adding", task=None, words="2/5", origin="test", aided=False):
        subtopic = Subtopic.objects.get(project=copy_of(pupil), title=title)
        number = next(ids)
        attempt = Attempt(
            subtopic=subtopic, origin=origin, origin_id=1, answer_id=number, aided=aided
        )
        attempt.task, attempt.outcome, attempt.words = task or str(number), outcome, words
        attempts.record(attempt)
        return attempt

    return give
