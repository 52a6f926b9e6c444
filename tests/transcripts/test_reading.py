import io
import json
import os
import struct
import subprocess
import sys
import tracemalloc
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command
from hypothesis import given
from hypothesis import strategies as st

from apps.core.errors import AppError
from apps.core.limits import GB, MB
from apps.transcripts.readers import limits
from apps.transcripts.readers.export import Export
from apps.transcripts.readers.json_stream import JsonStream, Malformed
from tests.support.exports import as_json, chatgpt_chat, zipped

SAMPLES = Path(__file__).parent / "samples"
INPUTS = sorted(path for path in SAMPLES.glob("[0-9]*") if ".expected" not in path.name)
ONE_CHAT = as_json(chatgpt_chat("Limits", ["What is a limit?", "A value that f approaches."]))
KEYS = """mapping message parent author role content parts content_type text current_node messages
chat_messages sender uuid parent_message_uuid created_at chat history currentId header title time
details url safeHtmlItem html user assistant human Gemini type attachments id create_time"""
WORDS = st.sampled_from(KEYS.split())
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=5),
)


def texts(content):
    content = content.encode() if isinstance(content, str) else content
    return [[said.text for said in chat.messages] for chat in Export(io.BytesIO(content))]


def refusal(content):
    with pytest.raises(AppError) as refused:
        texts(content)
    return refused.value.detail


def comparable(result):
    chats = (
        (chat["title"] or "", [(m["role"], " ".join(m["text"].split())) for m in chat["messages"]])
        for chat in result["conversations"]
    )
    return sorted(chats), result["skipped"]


@pytest.mark.parametrize("sample", INPUTS, ids=lambda path: path.name)
def test_each_sample_gives_its_expected_result(sample):
    expected = json.loads(sample.with_suffix(".expected.json").read_bytes())
    printed = io.StringIO()
    if "error" in expected:
        with pytest.raises(CommandError, match=expected["error"]):
            call_command("import", sample, dry_run=True, stdout=printed)
        assert printed.getvalue() == ""
    else:
        call_command("import", sample, dry_run=True, stdout=printed)
        assert comparable(json.loads(printed.getvalue())) == comparable(expected)


def test_a_dry_run_needs_no_database_and_fails_in_one_line(tmp_path):
    command = [sys.executable, "manage.py", "import", SAMPLES / "16-truncated.json", "--dry-run"]
    environment = {"PELDANO_DATA_DIR": str(tmp_path), "DJANGO_SETTINGS_MODULE": "config.settings"}
    ran = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    assert (ran.returncode, ran.stdout, ran.stderr.count("\n")) == (1, "", 1)
    assert not list(tmp_path.glob("*.sqlite3"))


def test_a_chat_three_thousand_messages_deep_is_read_whole():
    said = [f"Message {number}" for number in range(3000)]
    assert texts(as_json(chatgpt_chat("Deep", said))) == [said]


def test_a_loop_of_parents_ends():
    chat = chatgpt_chat("Loop", ["One", "Two"])
    chat["mapping"]["n1"]["parent"] = "n2"
    assert texts(as_json(chat)) == [["One", "Two"]]


def test_half_an_emoji_and_a_nul_do_not_cost_the_chat():
    assert texts(as_json(chatgpt_chat("Cut", ["Hola \ud83d\x00"]))) == [["Hola"]]


def test_memory_holds_one_chat_and_not_the_export():
    file = io.BytesIO(as_json(*(chatgpt_chat(f"{n}", ["word " * 4000] * 2) for n in range(300))))
    tracemalloc.start()
    count = sum(1 for _chat in Export(file))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 300
    assert peak < len(file.getvalue()) / 4


@given(st.lists(VALUES), st.integers(1, 9), st.sampled_from([None, 1]))
def test_streamed_json_equals_parsed_json_wherever_the_window_ends(values, block, indent):
    text = json.dumps(values, indent=indent)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "BLOCK", block)
        assert list(JsonStream(io.StringIO(text)).items()) == values
        with pytest.raises(Malformed):
            list(JsonStream(io.StringIO(text[:-block])).items())


@given(VALUES)
def test_any_json_is_read_or_refused(value):
    with suppress(AppError):
        assert all(text for chat in texts(json.dumps(value)) for text in chat)


@given(st.sampled_from(INPUTS), st.lists(st.tuples(st.integers(0), st.integers(0, 255))))
def test_a_damaged_file_is_read_or_refused(sample, damage):
    content = bytearray(sample.read_bytes())
    for position, byte in damage[:4]:
        content[-position % len(content)] = byte
    with suppress(AppError):
        assert all(texts(bytes(content)))


@pytest.mark.parametrize(
    "content", ["", "  \n", "[]", "{}", "[1, 2]", '[{"id": 1}]', "Just prose."]
)
def test_a_file_without_chats_says_so(content):
    assert "conversations" in refusal(content)


@pytest.mark.parametrize("opening", ["[", '{"mapping":', '[{"mapping":'])
def test_deep_nesting_is_refused(opening):
    assert "nested too deeply" in refusal(opening * 200_000)


def test_json_in_a_code_fence_is_explained():
    assert "code fence" in refusal(b"```json\n" + ONE_CHAT + b"\n```")


def test_json_followed_by_more_is_not_taken_for_a_whole_export():
    assert "JSON" in refusal(ONE_CHAT + b', {"title": "Cut')


@pytest.mark.parametrize("broken", ['{"messages": [{"role": "us', "not json"])
def test_json_lines_survive_a_broken_first_line(broken):
    export = Export(io.BytesIO(f'{broken}\n[{{"role": "user", "content": "Hi"}}]\n'.encode()))
    assert [chat.messages[0].text for chat in export] == ["Hi"]
    assert export.skipped.total() == 1


def test_a_code_fence_around_json_lines_is_no_skipped_chat():
    export = Export(io.BytesIO(b'```jsonl\n[{"role": " User", "content": "Hi"}]\n```\n'))
    assert ([chat.messages for chat in export], export.skipped) == ([[("user", "Hi")]], {})


def test_messages_are_read_as_other_exporters_name_their_fields():
    answer = {"role": "assistant", "content": [{"type": "output_text", "text": "Two"}]}
    assert texts(json.dumps([{"role": "Prompt", "say": "One"}, answer])) == [["One", "Two"]]


def test_a_zip_bomb_is_refused_by_its_declared_size():
    bomb = bytearray(zipped({"conversations.json": b"[" + b" " * MB}))
    struct.pack_into("<I", bomb, bomb.rindex(b"PK\x01\x02") + 24, GB + 1)
    assert "1 GB" in refusal(bytes(bomb))


def test_a_zip_that_understates_its_size_is_never_unpacked_past_it():
    bomb = bytearray(zipped({"conversations.json": ONE_CHAT + b" " * MB}))
    struct.pack_into("<I", bomb, bomb.rindex(b"PK\x01\x02") + 24, len(ONE_CHAT))
    assert "damaged" in refusal(bytes(bomb))
    assert "unusual" in refusal(zipped({"conversations.json": ONE_CHAT}, zipfile.ZIP_BZIP2))


@pytest.mark.parametrize(
    "content",
    [
        b'[{"title": "' + b"a" * 3 * MB,
        b'[{"mapping": [' + b"[]," * 300_000,
        b"User\n" + b"a" * 2 * MB,
    ],
    ids=["string", "values", "text"],
)
def test_one_endless_chat_is_refused(content, monkeypatch):
    monkeypatch.setattr(limits, "ONE_CHAT", MB)
    monkeypatch.setattr(limits, "VALUES_IN_ONE_CHAT", 100_000)
    assert "too large" in refusal(content)


def test_zips_are_opened_two_deep_and_no_deeper():
    inner = zipped({"conversations.json": ONE_CHAT})
    assert "two deep" in refusal(zipped({"a.zip": zipped({"b.zip": inner})}))
    with_uploads = zipped({"conversations.json": ONE_CHAT, "homework.zip": inner})
    assert len(texts(zipped({"export.zip": with_uploads, "cut.zip": b"PK\x03\x04"}))) == 1


def test_gemini_is_told_from_other_activity_by_its_header():
    searches = json.dumps([{"header": "Suche", "title": "Prompted by nothing"}])
    takeout = {
        "Takeout/Meine Aktivitäten/Suche/MeineAktivitäten.json": searches,
        "Takeout/Meine Aktivitäten/Gemini/MeineAktivitäten.json": INPUTS[7].read_bytes(),
        "Takeout/Mi actividad/Gemini/MiActividad.html": INPUTS[8].read_bytes(),
    }
    assert len(texts(zipped(takeout))) == 5


def test_gemini_in_another_language_is_read_or_explained():
    def activity(*titles):
        answer = [{"html": "<p>Oui.</p>"}]
        return json.dumps(
            [{"header": "Gemini", "title": t, "safeHtmlItem": answer} for t in titles]
        )

    assert texts(activity("Requête : Deux : 2 ?", "Requête : Un ?")) == [
        ["Un ?", "Oui."],
        ["Deux : 2 ?", "Oui."],
    ]
    assert "language" in refusal(activity("Zapytano Jeden?", "Zapytano Dwa?"))


@pytest.mark.parametrize(
    ("user", "assistant"),
    [
        ("**You:**", "**ChatGPT**:"),
        ("#### You said:", "#### ChatGPT said:"),
        ("user:", "assistant:"),
    ],
)
def test_labels_are_read_however_they_are_dressed(user, assistant):
    chat = f"{user}\n1/18/2026, 12:20:08 PM\nHi\n\n___\n{assistant}\nHello\n\nPowered by [X](y)\n"
    assert texts(chat) == [["Hi", "Hello"]]


@pytest.mark.parametrize(
    "line",
    [
        "Jan 18, 2026, 12:20 PM",
        "2026-01-18T12:20:08Z",
        "18 de enero de 2026, 12:20",
        "Thought for a couple of seconds",
        "Pensado durante unos segundos",
    ],
)
def test_a_date_or_thinking_time_below_a_label_is_not_what_was_said(line):
    assert texts(f"You said:\n\nHi\n\nChatGPT said:\n\n{line}\n\nHello") == [["Hi", "Hello"]]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    ("user", "assistant"),
    [
        ("User: ", "Assistant: "),
        ("You said: ", "ChatGPT said: "),
        ("**User:** ", "**GPT-4o**: "),
        ("Tú: ", "Asistente: "),
        ("[10:32] Du: ", "[10:33] KI: "),
        ("Ich:\n", "ChatGPT:\n"),
        ("## 👤 Usuario\n", "## 🤖 Asistente\n"),
    ],
)
def test_a_label_may_share_its_line_with_the_message(user, assistant, gap):
    said = ["Why: so?", "```\nUser: a\n```", "And ser?", "So:\nYo: soy\nEl: es"]
    chat = gap.join(label + text for label, text in zip([user, assistant] * 2, said, strict=True))
    assert texts(f"# Verbs\n{chat}") == [said]


@pytest.mark.parametrize(
    "quote",
    [
        "Parse this:\nUser: hola\nAssistant: buenas",
        "Parse this:\n\nUser: hola\nAssistant: buenas",
        "Parse this\n> User: hola\n> Assistant: buenas",
        "Parse this\n\nHuman: hola\n\nAI: buenas",
        "Compare\nClaude: long\nGemini: fast\nuser: root",
        "Send it.\n\nResponse: 200\n\nPrompt: none",
    ],
)
def test_a_quoted_label_does_not_split_its_message(quote):
    for labels in (["User: ", "Assistant: "], ["You said:\n", "ChatGPT said:\n"]):
        for at in range(4):
            said = [quote if number == at else "Fine." for number in range(4)]
            turns = (label + text for label, text in zip(labels * 2, said, strict=True))
            assert texts("\n\n".join(turns)) == [said]


@pytest.mark.parametrize(
    "chat",
    [
        "**User:** Ana\n**Model:** GPT-5\n\n## Prompt:\nOne\n## Response:\nTwo",
        "Skip to content\nChatGPT\nNew chat\nYou said:\nOne\nChatGPT said:\nTwo",
        "ChatGPT\nYou: One\nChatGPT:\nTwo",
        "User:\nOne\nassistant: Two",
        "**User: One**\n**Assistant: Two**",
    ],
)
def test_what_stands_above_the_first_message_is_dropped(chat):
    assert texts(chat) == [["One", "Two"]]


def test_a_custom_gpt_answers_under_its_own_name():
    said = ["Why?", "Newton said:\nBecause.", "And?", "So."]
    labels = ["Tú dijiste:", "Math Solver dijo:"] * 2
    assert texts("\n".join(map("\n".join, zip(labels, said, strict=True)))) == [said]
    assert texts("You said:\nMy teacher said:\nNo.") == [["My teacher said:\nNo."]]


def test_one_label_in_other_text_is_no_chat():
    assert "conversations" in refusal("Notes\nUser: root\nResponse time: 3 ms")
    assert "conversations" in refusal("Ana: Why?\nChatGPT: Because.")
    assert texts("User: Why?") == [["Why?"]]


@pytest.mark.parametrize("second", [{}, {"parent_message_uuid": "a"}])
def test_a_claude_message_without_a_date_or_a_parent_keeps_its_place(second):
    messages = [
        {"uuid": "a", "sender": "human", "text": "One", "created_at": "2026-01-01T10:00:00Z"},
        {"uuid": "b", "sender": "assistant", "text": "Two", **second},
        {"uuid": "c", "sender": "human", "text": "Three", "created_at": "2026-01-01T10:01:00Z"},
    ]
    assert texts(json.dumps([{"chat_messages": messages}])) == [["One", "Two", "Three"]]


def test_a_fence_is_closed_only_by_its_own_kind():
    code = "````\n```\nUser\n~~~~\nUser\n````\nresponse"
    assert texts(f"User\n{code}\nAssistant\nFine.") == [[code, "Fine."]]


def test_numbered_sections_with_a_quoted_question_need_no_labels():
    section = "## chat-{}\n\n> Two\n> lines?\n\n## Response\nYes.\n\n___\n###### [top](#contents)\n"
    exchange = ["Two\nlines?", "## Response\nYes."]
    assert texts("# Title\n" + section.format(1) + section.format(2)) == [exchange * 2]
