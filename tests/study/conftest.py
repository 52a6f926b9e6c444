import pytest

from tests.support.anki import Anki


@pytest.fixture
def anki(request, tmp_path):
    source = Anki(tmp_path, legacy=getattr(request, "param", False))
    yield source
    source.collection.close()
