import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.console.search.excerpts import excerpt, highlighted
from apps.console.search.patterns import patterns_for
from apps.sessions.models import Message, Session
from tests.fixtures.people import api_as


@pytest.fixture
def say(project):
    session = Session.objects.create(owner=project.owner, project=project, lang="en")
    return lambda text: Message.objects.create(session=session, role="assistant", content=text)


def found(api, q, **more):
    return api.get("/api/search", {"q": q, **more}).json()["results"]


def test_it_finds_ones_own_lessons_cards_and_materials(
    api, site, stranger, say, make_card, add_file
):
    message, card = say("La **fotosíntesis** usa luz."), make_card("¿Qué hace?", "Fotosíntesis")
    add_file("hoja.txt", "Las hojas hacen la FOTOSÍNTESIS de día.".encode())
    say("Otra cosa.")
    lesson, of_card, passage = found(api, "fotosintesis")
    assert lesson["url"] == f"/sessions/{message.session_id}#m{message.pk}"
    assert lesson["excerpt"] == "La fotosíntesis usa luz."
    assert (of_card["url"], of_card["excerpt"]) == (f"/cards/{card.pk}", "¿Qué hace?")
    assert "FOTOSÍNTESIS" in site.get(passage["url"]).text
    assert [hit["kind"] for hit in found(api, "luz FOTOSINT")] == ["lesson"]
    assert "<mark>fotosíntesis</mark>" in site.get("/search?q=fotosintesis").text
    for word in ("fotosintesis", "hoja", lesson["title"]):
        assert found(api, word)
        assert found(api_as(stranger), word) == []


def test_spellings_find_each_other(api, say):
    for one, other in [
        ("Straße", "STRASSE"),
        ("Ángel", "angel"),
        ("cancio\u0301n", "CANCIÓN"),
        ("Ёлка", "елка"),
        ("λόγος", "ΛΟΓΟΣ"),
        ("Việt", "viet"),
        ("한국어", "한국어"),
        ("C++ [a-z]^\\d", "c++ [A-Z]^\\D"),
    ]:
        say(one), say(other)
        assert len(found(api, one)) == len(found(api, other)) == 2, one
    assert found(api, ".*") == found(api, " ") == found(api, "\u0301") == []
    assert len(found(api, "¿“angel”?")) == 2


def test_paging_reaches_every_result_once(api, site, say):
    for number in range(23):
        say(f"Triangle {number}")
    assert len(found(api, "triangle")) == 5
    first = api.get("/api/search?q=triangle&kind=lesson").json()
    second = api.get(first["next"]).json()
    texts = [hit["excerpt"] for hit in first["results"] + second["results"]]
    assert (texts, second["next"]) == ([f"Triangle {n}" for n in range(22, -1, -1)], None)
    for bad in ("kind=other&q=a", "page=0&q=a", "q=%00", f"q={'a' * 101}"):
        assert api.get(f"/api/search?{bad}").status_code == 400
        assert site.get(f"/search?{bad}").status_code == 200


def test_an_excerpt_keeps_formulas_whole_and_text_as_text():
    words = re.compile("root")
    text = f"{'word ' * 50}$$a + {'b + ' * 15}c$$ has a root <b> {'word ' * 80}"
    shown = excerpt(text, words)
    assert shown.startswith("… $a + b")
    assert shown.endswith("word …")
    assert "c$</markdown-text> has a <mark>root</mark> &lt;b&gt;" in highlighted(shown, words)


@given(st.text(max_size=30))
def test_any_text_finds_itself(text):
    assert all(re.search(pattern, text) for pattern in patterns_for(text))
