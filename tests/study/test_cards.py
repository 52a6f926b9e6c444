import json
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from apps.study.cards.sources import PART_LENGTH, cut
from apps.study.mistakes import review_mistake
from apps.study.models import Card
from apps.transcripts.models import Analysis, Conversation
from tests.fixtures.people import api_as
from tests.fixtures.study import MONDAY


def cards_of(api, project, status=""):
    query = f"?status={status}" if status else ""
    return api.get(f"/api/projects/{project.pk}/cards{query}").json()["results"][::-1]


def generate(api, project, run_jobs, **source):
    started = api.post(f"/api/projects/{project.pk}/cards/generate", source)
    assert started.status_code == 202, started.json()
    run_jobs()
    return api.get(f"/api/jobs/{started.json()['job_id']}").json()


def about_the_last_piece(request):
    piece = json.loads(request.messages[0]["content"].splitlines()[1])["pieces"][-1]
    number = re.findall(r"Fact (\d+)", piece["text"])[-1]
    return {"cards": [{"front": f"Fact {number}?", "back": f"n{number}", "piece": piece["piece"]}]}


@pytest.fixture
def material(add_file):
    return add_file("Notes.md", "\n\n".join(f"Fact {n}. " * 110 for n in range(1, 31)))


@pytest.fixture
def chat(user):
    chat = Conversation.objects.create(
        owner=user, title="Spanish", started_at=MONDAY, message_count=1
    )
    chat.messages.create(position=0, role="user", text="Fact 1: el perro is the dog")
    words = [
        {"word": "perro", "translation": "dog", "example": "El perro.", "tags": ["farm animals"]},
        {"word": "gato", "translation": "cat"},
        {"word": "pues", "translation": ""},
    ]
    Analysis.objects.create(conversation=chat, vocabulary=words, learning_language="es")
    return chat


def test_a_card_is_written_once_and_can_be_edited(api, project):
    url = f"/api/projects/{project.pk}/cards"
    card = api.post(url, {"front": "Half of 8?", "back": "5", "tags": ["unit 1"]}).json()
    assert api.post(url, {"front": "half of  8", "back": "5"}).json()["code"] == "duplicate_card"
    edited = api.patch(f"/api/cards/{card['id']}", {"back": "4"}).json()
    assert (edited["front"], edited["back"], edited["tags"]) == ("Half of 8?", "4", ["unit 1"])


def test_a_status_that_is_not_even_text_is_refused(api, make_card):
    body = r'{"status": "\ud800"}'
    refused = api.patch(f"/api/cards/{make_card().pk}", body, content_type="application/json")
    assert (refused.status_code, list(refused.json()["fields"])) == (400, ["status"])


def test_a_refused_card_keeps_what_was_typed(site, project):
    page = site.post(f"/projects/{project.pk}/cards/new", {"front": "A long question"}).text
    assert "The card has no answer" in page
    assert "A long question" in page


def test_a_file_imported_twice_adds_its_cards_once(api, project):
    def upload():
        file = SimpleUploadedFile("cards.csv", b"Front;Back\nuno;one\ndos;two\nUno;one\ntres\n")
        url = f"/api/projects/{project.pk}/cards/import"
        return api.post(url, {"file": file}, format="multipart").json()

    first, second = upload(), upload()
    assert (first["added"], first["duplicates"], first["row_problems"][0]["row"]) == (2, 1, 5)
    assert (second["added"], second["duplicates"]) == (0, 3)


def test_parts_cover_every_character_once():
    lengths = [(1, 10), (2, 3 * PART_LENGTH + 5), (3, 0), (4, PART_LENGTH - 1), (5, 2)]
    parts = list(cut(lengths))
    assert all(sum(span.end - span.start for span in part) <= PART_LENGTH for part in parts)
    for row, length in lengths:
        spans = [span for part in parts for span in part if span.row == row]
        assert [at for span in spans for at in range(span.start, span.end)] == list(range(length))


def test_cards_come_from_all_of_a_material_for_one_unit(api, project, material, provider, run_jobs):
    provider.answers(about_the_last_piece, about="cards", times=None)
    job = generate(api, project, run_jobs, material_id=material.pk)
    last = cards_of(api, project, "candidate")[-1]
    assert job["result"] == {"suggested": 3, "parts": 3, "missing_parts": []}
    assert (last["front"], last["source_url"]) == (
        "Fact 30?",
        material.passages.last().get_absolute_url(),
    )
    assert api.get("/api/ai-generation/quota").json()["daily_used"] == 1
    assert api.get("/api/reviews/queue").json()["results"] == []


def test_a_part_that_failed_is_named_and_retried_alone(api, project, material, provider, run_jobs):
    provider.answers("No.", about="cards", times=2)
    provider.answers(about_the_last_piece, about="cards", times=None)
    job = generate(api, project, run_jobs, material_id=material.pk)
    assert [part["part"] for part in job["result"]["missing_parts"]] == [1]
    calls = len(provider.requests)
    api.post(f"/api/jobs/{job['id']}/retry")
    run_jobs()
    assert (len(cards_of(api, project)), len(provider.requests)) == (3, calls + 1)


def test_no_card_is_suggested_twice_nor_after_it_was_rejected(
    api, project, lesson, provider, run_jobs
):
    turn = lesson("Adding", "inductive", outcome="wrong")
    suggestions = [
        {"front": "What is the name of the bottom number?", "back": "denominator", "piece": 2},
        {"front": "Which is the name of the bottom number?", "back": "Denominator.", "piece": 2},
        {"front": "The top is the {{c1::numerator}}.", "back": "", "piece": 99},
        {"front": "A {{c1::fraction}} is a fraction.", "back": ""},
        {"front": "No answer", "back": ""},
    ]
    provider.answers({"cards": suggestions}, about="cards")
    generate(api, project, run_jobs, session_id=turn.session_id)
    basic, cloze = cards_of(api, project)
    assert (basic["subtopic"], basic["method"], cloze["kind"]) == ("Adding", "inductive", "cloze")
    assert basic["source_url"] == f"/sessions/{turn.session_id}#m{turn.assistant_message_id}"

    api.patch(f"/api/cards/{basic['id']}", {"status": "rejected"})
    api.post(f"/api/projects/{project.pk}/cards/decide", {"status": "active"})
    assert generate(api, project, run_jobs, session_id=turn.session_id)["result"]["suggested"] == 0
    assert [card["status"] for card in cards_of(api, project)] == ["active"]


def test_a_suggestion_does_not_repeat_a_mistakes_card(api, project, lesson, provider, run_jobs):
    turn = lesson()
    review_mistake(turn, "Adds the denominators", "What is 1/2 + 1/3?", "5/6")
    reworded = {"front": "Add a half and a third.", "back": "5/6", "piece": 2}
    provider.answers({"cards": [reworded]}, about="cards")
    assert generate(api, project, run_jobs, session_id=turn.session_id)["result"]["suggested"] == 0
    assert "What is 1/2 + 1/3?" in provider.requests[0].text


def test_a_chat_gives_cards_that_link_back_to_it(api, site, project, chat, provider, run_jobs):
    provider.answers(about_the_last_piece, about="cards")
    generate(api, project, run_jobs, conversation_id=chat.pk)
    page, anchor = cards_of(api, project)[0]["source_url"].split("#")
    assert f'id="{anchor}"' in site.get(page).text


def test_vocabulary_becomes_cards_with_no_model(api, project, chat):
    url, body = f"/api/projects/{project.pk}/cards/vocabulary", {"conversation_id": chat.pk}
    assert api.post(url, body).json()["added"] == 2
    assert api.post(url, {**body, "both_ways": True}).json()["added"] == 2
    assert [card["front"] for card in cards_of(api, project)] == ["perro", "gato", "dog", "cat"]


def test_every_source_offers_to_make_cards(site, project, chat, material, lesson):
    session = lesson().session
    site.post(f"/sessions/{session.pk}/end", {"skip": ""})
    for kind, source in {"session": session, "conversation": chat, "material": material}.items():
        link = f"/cards/from/{kind}/{source.pk}"
        assert link in site.get(source.get_absolute_url()).text
        assert site.get(link).status_code == 200


def test_a_chat_without_a_project_gets_one_for_its_words(site, chat):
    url = f"/cards/from/conversation/{chat.pk}"
    assert "The analysis found 2 words" in site.get(url).text
    site.post(url, {"vocabulary": "1"})
    assert Card.objects.filter(project__topic="Spanish").count() == 2
    chat.refresh_from_db()
    assert chat.project.learning_language == "es"


@pytest.mark.parametrize("text", ["äpfel", "lección", "(rot)"])
def test_a_search_finds_any_letter_case_and_tags(api, project, make_card, text):
    make_card("Äpfel (ROT)", "manzanas", tags=("lección 1",))
    make_card("rot", "rojo")
    found = api.get(f"/api/projects/{project.pk}/cards", {"q": text}).json()["results"]
    assert [card["back"] for card in found] == ["manzanas"]


def test_suggesting_needs_a_model_and_a_source_of_ones_own(api, project, material, stranger):
    body = {"material_id": material.pk}
    refused = api.post(f"/api/projects/{project.pk}/cards/generate", body)
    assert refused.json()["code"] == "no_provider"
    other = api_as(stranger)
    theirs = other.post("/api/projects", {"topic": "Spying"}).json()["id"]
    assert other.post(f"/api/projects/{theirs}/cards/generate", body).status_code == 404
