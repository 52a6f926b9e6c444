from importlib.util import find_spec

import pytest

from apps.projects.models import Project
from tests.fixtures.browser import need


@pytest.fixture
def spanish(user):
    return Project.objects.create(owner=user, topic="Spanish for travel", learning_language="es")


@pytest.fixture
def whisper(settings):
    need(find_spec("faster_whisper"), "The extra `speech` is not installed.")
    settings.SPEECH_MODEL = "tiny"


@pytest.fixture
def no_whisper(monkeypatch):
    monkeypatch.setattr("apps.providers.speech.files.find_spec", lambda name: None)
