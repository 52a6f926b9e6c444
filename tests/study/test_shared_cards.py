"""A teacher's cards in a pupil's project."""

import pytest

from apps.projects.models import Project
from apps.study.cards.collection import write_card
from apps.study.cards.draft import Draft
from apps.study.cards.media import Library
from apps.study.cards.sharing import share_cards
from apps.study.cards.signals import cards_changed
from apps.study.personal import personal_data


@pytest.fixture
def shared(project, make_user):
    source = Project.objects.create(owner=make_user("teacher"), topic="Capitals")
    library = Library(source)
    library.add("Lima.png", b"picture")
    library.save()
    write_card(source, Draft("The capital of Peru is {{c1::Lima}}", extra="![](Lima.png)"))
    share_cards(source, [project])
    return project.cards.get()


def test_the_answer_is_withheld_until_the_pupil_has_tried(shared, project, api, site, review):
    home, picture = f"/projects/{project.pk}", project.card_media.get().get_absolute_url()

    def places_that_tell():
        urls = [f"{home}/cards", f"/api{home}/cards", f"/api/cards/{shared.pk}"]
        urls += [f"/api{home}/cards.txt"]
        told = ["Lima" in (api if "api" in url else site).get(url).text for url in urls]
        told.append(bool(api.get(f"/api{home}/cards?q=Lima").json()["results"]))
        told.append(site.get(picture).status_code == 200)
        files = dict(personal_data(project.owner))
        return [*told, "Lima" in str(files["study/cards.json"]), "Lima" in str(list(files))]

    assert not any(places_that_tell())
    assert "Lima" not in site.get(f"/cards/{shared.pk}").text
    review(shared.pk, "Lima")
    assert all(places_that_tell())


def test_a_pupil_can_only_pause_it(shared, api, site):
    url = f"/api/cards/{shared.pk}"
    refused = [api.delete(url), api.patch(url, {"extra": "Mine"})]
    assert [each.json()["code"] for each in refused] == ["shared_card"] * 2
    site.post(f"/cards/{shared.pk}/delete")
    assert api.patch(url, {"status": "rejected"}).json()["status"] == "active"
    assert api.patch(url, {"status": "suspended"}).json()["status"] == "suspended"


def test_every_change_but_a_review_is_signalled(project, make_card, api, review):
    heard = []

    def listen(project_id, **_):
        heard.append(project_id)

    cards_changed.connect(listen)
    url = f"/api/cards/{(card := make_card()).pk}"
    review(card.pk, "3/4")
    api.patch(url, {"back": "0.75"})
    api.patch(url, {"status": "suspended"})
    api.delete(url)
    cards_changed.disconnect(listen)
    assert heard == [project.pk] * 4
