import io
from pathlib import Path

from PIL import Image

from apps.sessions.models import Message
from apps.sessions.personal import personal_data
from tests.fixtures.learning import verdict


def photo():
    Image.new("RGB", (2400, 1200), "white").save(file := io.BytesIO(), "PNG")
    return ("sum.png", file.getvalue())


def send(learner, file, **options):
    return learner.http.post(learner.url("message"), files={"file": file}, **options)


def stored(settings):
    return list(Path(settings.MEDIA_ROOT).glob("pictures/*"))


def test_evaluator_and_tutor_see_a_picture_but_not_for_ever(learner, provider, stored_files):
    provider.answers(verdict(False, outcome="none"), times=None)
    send(learner, photo(), data={"content": "a\r\n  b"})
    assert [len(request.images) for request in provider.requests] == [1, 1]
    assert learner.transcript()[0]["content"] == "a\n  b"
    for _ in range(3):
        learner.send("And now?")
    assert not provider.requests[-1].images and "no longer shown" in provider.requests[-1].text


def test_a_picture_is_its_owners_and_goes_with_the_session(
    learner, provider, stored_files, settings, make_learner, user, stranger
):
    [address] = send(learner, photo()).json()["user_message"]["images"]
    assert Image.open(io.BytesIO(learner.http.get(address).content)).size == (1600, 800)
    assert make_learner(stranger).http.get(address).status_code == 404
    assert any(path.endswith(".jpg") for path, _content in personal_data(user))
    learner.http.delete(learner.url())
    assert stored(settings) == []


def test_a_refused_or_repeated_picture_leaves_no_file(
    learner, provider, stored_files, settings, monkeypatch
):
    assert send(learner, ("a.png", b"not a picture")).status_code in (400, 415)
    for _ in range(2):
        send(learner, photo(), headers={"Idempotency-Key": "k"})
    monkeypatch.setattr("apps.sessions.pictures.can_see", lambda route: False)
    assert send(learner, photo()).json()["code"] == "no_pictures"
    assert len(stored(settings)) == Message.objects.filter(role="user").count() == 1
