"""The home page offers what the learner did last."""

import pytest

from apps.sessions.homework.exercises import add_sheet
from apps.sessions.lifecycle import end_session, start_session


@pytest.fixture
def older(project):
    add_sheet(project, ["1/2 + 1/3"])
    return start_session(project)


@pytest.mark.parametrize("mode", ["talk", "homework"])
def test_home_goes_on_in_the_last_mode(site, project, older, mode):
    last = start_session(project, mode=mode)
    assert f'href="{last.get_absolute_url()}"' in site.get("/").text

    end_session(last)
    page = site.get("/").text
    assert f'href="{older.get_absolute_url()}"' not in page
    assert f'name="mode" value="{mode}"' in page


def test_finished_homework_is_not_offered_again(site, project, older):
    end_session(start_session(project, mode="homework"))
    project.exercises.update(done=True)
    assert f'href="{older.get_absolute_url()}"' in site.get("/").text
