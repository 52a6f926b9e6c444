import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.projects import attempts, levels
from apps.projects.models import Attempt
from apps.projects.syllabus import subtopic_named


@pytest.fixture
def level_after(project):
    """Each answer is "outcome task", then any of "aided" and "delayed"."""
    subtopic, ids = subtopic_named(project, "Halves"), itertools.count(1)

    def record(*answers):
        for outcome, task, *flags in map(str.split, answers):
            origin = "review" if "delayed" in flags else "lesson"
            where = {"origin": origin, "origin_id": int(task), "answer_id": next(ids), "task": task}
            how = dict.fromkeys(flags, True)
            attempts.record(Attempt(subtopic=subtopic, outcome=outcome, **where, **how))
        subtopic.refresh_from_db()
        return subtopic.level, subtopic.needs_work

    return record


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        (["unchecked 1", "unchecked 2"], ("practised", False)),
        (["right 1", "right 1"], ("practised", False)),
        (["right 1", "right 2 aided"], ("practised", False)),
        (["right 1", "right 2"], ("shown", False)),
        (["right 1", "right 2", "wrong 3", "partly 3", "wrong 3"], ("shown", True)),
        (["right 1 delayed", "right 1 delayed"], ("retained", False)),
        (["wrong 1 delayed"] * 5 + ["right 1 delayed"], ("practised", True)),
        (["wrong 5 delayed"] + [f"right {n} delayed" for n in range(4)], ("retained", False)),
        (["wrong 5 delayed"] + [f"right {n} delayed" for n in range(3)], ("shown", False)),
        (["right 1 delayed", "right 1 delayed", "wrong 1 delayed"], ("practised", False)),
    ],
)
def test_a_level_is_earned(level_after, answers, expected):
    assert level_after(*answers) == expected


def test_a_teachers_word_corrects_the_level_and_outlasts_an_appeal(level_after):
    level_after("right 1", "wrong 2")
    attempts.overrule(Attempt.objects.get(task="2"), "right")
    again = Attempt.objects.get(task="2")
    again.outcome = "wrong"
    attempts.record(again)
    assert level_after() == ("shown", False)


@given(st.lists(st.sampled_from(["right", "partly", "wrong"]), max_size=5))
def test_a_right_answer_never_raises_the_flag(outcomes):
    assert levels.needs_work(["right", *outcomes][:5]) <= levels.needs_work(outcomes)
