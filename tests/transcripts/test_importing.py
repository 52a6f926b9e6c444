import io
from datetime import timedelta

import pytest
import time_machine
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.utils import timezone

from apps.jobs.sweep import housekeeping
from apps.transcripts import importing, staging
from apps.transcripts.models import ChatImport, Conversation, Message
from apps.transcripts.personal import personal_data
from tests.fixtures.people import api_as, site_as
from tests.support.exports import as_json, chatgpt_chat

VERBS = chatgpt_chat("Verbs", ["¿Cómo uso OJALÁ?", "Con subjuntivo."])
DIARY = chatgpt_chat("Diary", ["Something private", "I see."])
EXPORT = as_json(VERBS, DIARY, {"mapping": None}, chatgpt_chat("Empty", []))


@pytest.fixture
def upload(api, run_jobs, stored_files):
    def send(content, run=True):
        file = SimpleUploadedFile("conversations.json", content)
        accepted = api.post("/api/imports", {"file": file}, format="multipart")
        assert accepted.status_code == 202
        if run:
            run_jobs()
        return api.get(f"/api/imports/{accepted.data['import_id']}").data

    return send


def keep(api, batch, **body):
    return api.post(f"/api/imports/{batch['id']}/keep", body)


def titles(api, url="/api/conversations"):
    return sorted(chat["title"] for chat in api.get(url).data["results"])


def test_only_picked_chats_remain_and_no_model_is_asked(api, upload, stored_files, provider):
    batch = upload(EXPORT)
    assert (batch["found"], batch["skip_reasons"]) == (2, {"broken": 1, "empty": 1})
    assert (titles(api), stored_files()) == ([], [])

    [found] = api.get(f"/api/imports/{batch['id']}/conversations?q=ojala cómo").data["results"]
    preview = api.get(f"/api/conversations/{found['id']}/messages").data["results"]
    kept = keep(api, batch, ids=[found["id"]]).data

    assert preview[0]["text"] == "¿Cómo uso OJALÁ?"
    assert (kept["imported"], kept["not_picked"], kept["skipped"]) == (1, 1, 2)
    assert titles(api) == ["Verbs"]
    assert not Message.objects.filter(text="Something private").exists()
    assert provider.requests == []
    assert keep(api, batch).status_code == 409


def test_a_wrong_id_deletes_nothing(api, upload):
    batch = upload(EXPORT)
    assert keep(api, batch, ids=[10**12]).status_code == 400
    assert keep(api, batch).data["imported"] == 2


def test_importing_again_makes_no_duplicates(api, upload):
    first, second = upload(EXPORT), upload(EXPORT)
    keep(api, first)
    assert keep(api, second).data["skip_reasons"]["duplicate"] == 2
    third = upload(as_json(VERBS | {"title": "Renamed"}, DIARY, DIARY))
    assert (third["state"], third["imported"], third["skipped"]) == ("done", 0, 3)
    assert titles(api) == ["Diary", "Verbs"]


@pytest.mark.parametrize("deleted", [False, True])
def test_the_chat_that_was_left_out_is_not_stored_by_importing_again(api, upload, deleted):
    batch = upload(EXPORT)
    chats = Conversation.with_candidates.all()
    keep(api, batch, ids=[chat.pk for chat in chats if deleted or chat.title == "Verbs"])
    Conversation.objects.filter(title="Diary").delete()
    assert (upload(EXPORT)["state"], titles(api)) == ("picking", ["Verbs"])


def test_many_unwanted_chats_are_deleted_by_a_job(api, upload, run_jobs, monkeypatch):
    monkeypatch.setattr(importing, "_MAX_CLEARED_AT_ONCE", 0)
    keep(api, upload(EXPORT), ids=[Conversation.with_candidates.get(title="Verbs").pk])
    api.delete(f"/api/imports/{upload(EXPORT)['id']}")
    assert Conversation.with_candidates.count() == 2
    run_jobs()
    assert (Conversation.with_candidates.get().title, ChatImport.objects.count()) == ("Verbs", 1)


def test_a_chat_that_has_grown_is_extended_and_an_older_copy_is_skipped(api, upload, import_chat):
    chat = import_chat("One", "Two")
    assert upload(as_json(chatgpt_chat("Verbs", ["One", "Two", "Three"])))["imported"] == 1
    assert upload(as_json(chatgpt_chat("Verbs", ["One"])))["skip_reasons"] == {"duplicate": 1}
    assert Conversation.with_candidates.get() == chat
    assert chat.text() == "user: One\n\nassistant: Two\n\nuser: Three"


@pytest.mark.parametrize("order", [1, -1])
def test_two_waiting_imports_do_not_duplicate_a_chat_that_has_grown(api, upload, order):
    said = ["One", "Two", "Three"]
    batches = [upload(as_json(chatgpt_chat("Verbs", said[:count]), DIARY)) for count in (2, 3)]
    for batch in batches[::order]:
        keep(api, batch, all=True)
    assert titles(api) == ["Diary", "Verbs"]
    assert Conversation.objects.get(title="Verbs").messages.count() == 3


def test_many_chats_that_grew_are_kept_with_a_few_queries(
    api, upload, django_assert_max_num_queries
):
    def export(*more):
        return as_json(
            *(chatgpt_chat(str(n), [f"Q{n}"] * (1 + n % 3) + [*more]) for n in range(30))
        )

    keep(api, upload(export()))
    ids, batch = set(Conversation.objects.values_list("pk", flat=True)), upload(export("New"))
    with django_assert_max_num_queries(50):
        assert keep(api, batch).data["imported"] == 30
    for chat in Conversation.with_candidates.all():
        texts = [f"Q{chat.title}"] * (1 + int(chat.title) % 3) + ["New"]
        assert [text for _role, text in chat.said()] == texts
        assert (chat.pk in ids, chat.message_count, "new" in chat.words) == (True, len(texts), True)


def test_of_two_branches_that_grew_from_a_chat_both_are_kept(api, upload, import_chat):
    import_chat("One", "Two")
    keep(api, upload(as_json(*(chatgpt_chat("Verbs", ["One", "Two", end]) for end in "AB"))))
    said = sorted([text for _role, text in chat.said()] for chat in Conversation.objects.all())
    assert said == [["One", "Two", "A"], ["One", "Two", "B"]]


def test_another_branch_of_a_chat_does_not_overwrite_it(api, upload, import_chat):
    chat = import_chat("One", "Two")
    upload(as_json(chatgpt_chat("Verbs", ["One", "Other", "Three"])))
    assert (titles(api), chat.messages.count()) == (["Verbs", "Verbs"], 2)


def test_a_file_that_breaks_near_its_end_leaves_nothing(api, upload, stored_files, monkeypatch):
    monkeypatch.setattr(staging, "_GROUP_CHARACTERS", 1)
    batch = upload(EXPORT[:-20])
    assert batch["state"] == "failed"
    assert "JSON" in api.get(f"/api/jobs/{batch['job_id']}").data["error"]
    assert (Message.objects.count(), stored_files()) == (0, [])
    assert api.post(f"/api/jobs/{batch['job_id']}/retry").status_code == 409


def test_a_cancelled_import_leaves_nothing(api, upload, run_jobs, stored_files):
    batch = upload(EXPORT, run=False)
    assert len(stored_files()) == 1
    api.post(f"/api/jobs/{batch['job_id']}/cancel")
    run_jobs()
    assert (Message.objects.count(), stored_files()) == (0, [])


def test_an_interrupted_import_starts_afresh(api, upload, run_jobs):
    batch = upload(EXPORT, run=False)
    row = ChatImport.objects.get()
    staging.stage(row, importing.Export(io.BytesIO(as_json(VERBS))), lambda done, total: None)
    run_jobs()
    assert keep(api, batch).data["skip_reasons"] == {"broken": 1, "empty": 1}


def test_chats_that_nobody_picks_expire(upload, import_chat):
    kept = import_chat("Hello", title="Kept")
    upload(EXPORT)
    housekeeping()
    assert Conversation.with_candidates.count() == 3
    with time_machine.travel(timezone.now() + importing.TIME_TO_PICK + timedelta(hours=1)):
        housekeeping()
    assert Conversation.with_candidates.get() == kept


def test_deleting_a_user_takes_their_upload_and_chats(user, upload, import_chat, stored_files):
    import_chat("Hello")
    upload(EXPORT, run=False)
    assert [content["messages"] for _path, content in personal_data(user)] == [
        [{"role": "user", "content": "Hello"}]
    ]
    user.delete()
    assert (Message.objects.count(), stored_files()) == (0, [])


def test_a_paste_is_kept_at_once_and_a_refused_one_stays_in_its_box(site, run_jobs, stored_files):
    refused = site.post("/chats/imports/new", {"text": "No labels here"}).text
    assert "No conversations were found" in refused
    assert "No labels here</textarea>" in refused
    site.post("/chats/imports/new", {"text": "You said:\r\nHi\r\nChatGPT said:\r\nHello"})
    run_jobs()
    assert Conversation.objects.get().said() == [("user", "Hi"), ("assistant", "Hello")]


def test_the_command_imports_for_a_named_user(user, tmp_path):
    (path := tmp_path / "export.json").write_bytes(EXPORT)
    with pytest.raises(CommandError, match="--user"):
        call_command("import", path)
    call_command("import", path, user="ANA", stdout=(printed := io.StringIO()))
    assert '"imported": 2' in printed.getvalue()
    assert Conversation.objects.of(user).count() == 2


def test_nobody_else_reaches_an_import_or_a_chat(upload, import_chat, stranger):
    chat, batch = import_chat("Hello", title="Kept").pk, upload(EXPORT)["id"]
    api, site = api_as(stranger), site_as(stranger)
    answers = [
        *(api.get(f"/api/imports/{batch}{path}") for path in ("", "/conversations")),
        *(api.get(f"/api/conversations/{chat}{path}") for path in ("", "/messages", "/estimate")),
        *(api.post(f"/api/conversations/{chat}/{path}") for path in ("analysis", "start")),
        *(site.post(f"/chats/imports/{batch}/{path}") for path in ("pick", "discard")),
        *(site.post(f"/chats/{chat}{path}") for path in ("", "/analyse", "/start", "/delete")),
        api.post(f"/api/imports/{batch}/keep"),
    ]
    assert {answer.status_code for answer in answers} == {404}
    assert titles(api) == []


def test_lists_cost_the_same_however_long(api, site, upload, django_assert_max_num_queries):
    batch = upload(as_json(*(chatgpt_chat(f"Chat {n}", ["Hi"]) for n in range(80))))
    with django_assert_max_num_queries(7):
        assert "Chat 79" in site.get(f"/chats/imports/{batch['id']}").text
    keep(api, batch)
    with django_assert_max_num_queries(6):
        assert "Chat 79" in site.get("/chats").text
