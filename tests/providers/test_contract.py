"""What every plugin promises, through its real SDK, against a server like its vendor."""

import asyncio
import json
import threading
from contextlib import aclosing
from dataclasses import replace
from typing import Literal

import pytest
from pydantic import BaseModel, Field

from apps.core import loop
from apps.providers import calls
from apps.providers.credentials import in_force
from apps.providers.errors import Failure
from apps.providers.plugins.openai import ChatReader
from apps.providers.registry import BUILT_IN, plugins, providers
from apps.providers.types import Finish, Message, Request, Result, Usage
from tests.fixtures.redis import free_port
from tests.support.asking import ask, failure_of


class Hint(BaseModel):
    title: str = Field(max_length=40)
    kind: Literal["hint"] = "hint"


class Verdict(BaseModel):
    advance: bool
    confidence: float = Field(ge=0, le=1)
    hint: Hint | None = None
    hints: list[Hint] = Field(default=[], max_length=3)


@pytest.fixture(params=["openai", "anthropic", "gemini", "compatible"])
def name(request):
    return request.param


@pytest.fixture
def script(vendors, name):
    return vendors.connect(name, key="sk-secret-1")


@pytest.fixture
def question(script, name):
    route = in_force(providers()[name], {}).route
    return Request(route, "You teach.", (Message("user", "¿Qué es un límite?"),), 256)


def on(question, **route):
    return replace(question, route=replace(question.route, **route))


def test_text_arrives_in_pieces_and_then_whole(script, question):
    script.replies("Un límite\nes… 🙂", gate=(gate := threading.Event()))

    async def read():  # the vendor sends the rest only once the first word has arrived
        return [gate.set() or piece async for piece in calls.stream(question)]

    first, *others, result = loop.spawn(read()).result()
    assert (first, "".join(others)) == ("Un", " límite\nes… 🙂")
    assert (result.text, result.finish) == ("Un límite\nes… 🙂", Finish.STOP)
    [asked] = script.requests
    assert (asked.key, asked.system) == ("sk-secret-1", "You teach.")
    assert asked.model == question.route.model.removeprefix("compatible/")
    assert asked.messages == [{"role": "user", "content": "¿Qué es un límite?"}]
    assert "temperature" not in json.dumps(asked.body)


@pytest.mark.parametrize("size", [1, 3, 100])
@pytest.mark.parametrize(
    ("content", "reply"),
    [
        ("\n<think>\nIt is 42, which I must not say.\n</think>\n\nYour try?", "Your try?"),
        ("<think>It ran out of tokens", ""),
        (" <thin> stays, as does <think>this</think>", None),
        ("<", None),
    ],
)
def test_thoughts_before_a_reply_are_never_shown(content, reply, size):
    pieces = (content[at : at + size] for at in range(0, len(content), size))
    choices = [*({"delta": {"content": piece}} for piece in pieces), {"finish_reason": "stop"}]
    reader = ChatReader()
    said = "".join(reader.read({"choices": [choice]}) or "" for choice in choices)
    assert said == (content if reply is None else reply)


def test_the_other_two_hooks_give_the_same_answer(script, question):
    script.replies("Same.", usage=Usage(5, 1), times=None)
    expected, hook = Result("Same.", Finish.STOP, Usage(5, 1)), plugins().hook
    assert hook.ai_complete(request=question) == expected
    assert loop.spawn(hook.ai_complete_async(request=question)).result() == expected


def test_other_plugins_leave_the_model_alone(question, name):
    for plugin in BUILT_IN:
        if plugin.about.name != name:
            assert plugin.ai_complete(question) is None
            assert plugin.ai_complete_async(question) is None
            assert plugin.ai_complete_stream(question) is None


def test_no_token_is_counted_twice(script, question, name):
    usage = {
        "anthropic": Usage(input=10, output=20, cache_read=300, cache_write=40),
        "gemini": Usage(input=10, output=20, cache_read=300, reasoning=7),
    }.get(name, Usage(input=10, output=20, cache_read=300, cache_write=40, reasoning=7))
    script.replies(usage=usage).replies(usage=False)
    assert ask(question)[-1].usage == usage
    assert ask(question)[-1].usage is None


@pytest.mark.parametrize("finish", [Finish.LENGTH, Finish.REFUSAL])
def test_a_short_or_refused_answer_says_so_and_keeps_its_usage(script, question, finish):
    script.replies("Well", finish=finish.value, usage=Usage(9, 1))
    assert ask(question)[-1] == Result("Well", finish, Usage(9, 1))


def test_a_schema_is_sent_in_a_form_that_strict_vendors_accept(script, question):
    script.answers({"advance": True, "confidence": 0.9})
    result = ask(replace(question, schema=Verdict.model_json_schema()))[-1]
    assert Verdict.model_validate_json(result.text).advance
    sent = script.requests[0].schema
    assert sent["required"] == ["advance", "confidence", "hint", "hints"]
    hint = sent["properties"]["hints"]["items"]
    assert hint["additionalProperties"] is False
    assert hint["properties"]["title"] == {"type": "string", "description": "(maxLength: 40)"}
    assert not any(
        f'"{word}"' in json.dumps(sent) for word in ("$ref", "$defs", "default", "const")
    )


def test_images_arrive_unchanged(script, question):
    image = b"\xff\xd8\xff" + bytes(range(256))
    ask(replace(question, messages=(Message("user", "Look.", (image,)),)))
    assert script.requests[0].images == [image]


def test_any_conversation_is_made_to_alternate(script, question):
    turns = [("assistant", "Hi"), ("user", "a"), ("assistant", " "), ("user", "b")]
    ask(replace(question, messages=tuple(Message(*turn) for turn in turns)))
    sent = [(m["role"], m["content"]) for m in script.requests[0].messages]
    assert sent == [("user", "…"), ("assistant", "Hi"), ("user", "a\n\nb")]


def test_only_a_known_model_is_told_not_to_reason(script, question, name):
    ask(question)
    ask(on(question, model=providers()[name].prefix + "next"))
    known, unknown = script.requests
    assert unknown.max_tokens > 256
    assert not any(word in json.dumps(unknown.body) for word in ("thinking", "reasoning"))
    if name != "compatible":
        assert known.max_tokens == 256
        assert any(word in json.dumps(known.body) for word in ("thinking", "reasoning"))


@pytest.mark.parametrize("failure", ["bad_key", "no_credit", "rate_limit", "unknown_model"])
def test_a_failure_is_named_in_plain_words_and_not_retried(script, question, failure, caplog):
    script.fails(failure=failure)
    error = failure_of(question)
    assert error.failure == failure
    assert error.is_outage == (failure == "rate_limit")
    assert "sk-secret-1" not in error.detail + caplog.text
    assert len(script.requests) == 1


@pytest.mark.parametrize(
    ("how", "failure"),
    [
        ({"status": 500}, Failure.SERVER_ERROR),
        ({"status": 400}, Failure.BAD_REQUEST),
        ({"cut_after": 0}, Failure.CUT_OFF),
        ({"cut_after": 2}, Failure.CUT_OFF),
        ({"end_after": 2}, Failure.CUT_OFF),
        ({"error_after": 2}, Failure.SERVER_ERROR),
    ],
)
def test_a_broken_answer_is_never_a_result(script, question, how, failure):
    script.fails(**how)
    assert failure_of(question).failure == failure
    assert len(script.requests) == 1


def test_retry_after_is_passed_on(script, question):
    script.fails(failure="rate_limit", retry_after=7)
    assert failure_of(question).retry_after == 7


@pytest.mark.parametrize("how", [{"delay": 600}, {"stall_after": 2}])
def test_silence_times_out_and_hangs_up(script, question, settings, how):
    settings.PROVIDER_TIMEOUT = 0.15
    while not script.requests:  # on a busy machine, the time may be up before the request is out
        settings.PROVIDER_TIMEOUT *= 2
        script.replies(**how)
        assert failure_of(question).failure == Failure.TIMEOUT
    assert script.requests[0].wait_for_hang_up()


def test_a_closed_port_is_unreachable(question):
    nowhere = on(question, base_url=f"http://127.0.0.1:{free_port()}")
    assert failure_of(nowhere).failure == Failure.UNREACHABLE


def test_a_wrong_path_is_not_blamed_on_the_model(question, vendors):
    assert failure_of(on(question, base_url=vendors.url)).failure == Failure.WRONG_ADDRESS


def test_a_key_does_not_follow_a_redirect(script, question, vendors):
    script.replies(redirect=vendors.url_for("openai") + "/chat/completions")
    assert failure_of(question).failure == Failure.WRONG_ADDRESS
    assert sum(len(each.requests) for each in vendors.scripts.values()) == 1


def test_closing_the_stream_hangs_up(script, question):
    async def read_one():
        async with aclosing(calls.stream(question)) as pieces:
            await anext(pieces)

    script.replies(gate=threading.Event())
    loop.spawn(read_one()).result()
    assert script.requests[0].wait_for_hang_up()


def test_cancelling_the_reader_hangs_up(script, question):
    started = threading.Event()

    async def read():
        async for _piece in calls.stream(question):
            started.set()

    script.replies(stall_after=1)
    reading = loop.spawn(read())
    assert started.wait(30)
    reading.cancel()
    assert script.requests[0].wait_for_hang_up()


def test_many_streams_are_open_at_once_each_on_its_own_key(script, question):
    gate, waiting = threading.Event(), []

    async def read(key):
        async for piece in calls.stream(on(question, api_key=key)):
            if piece == key:
                waiting.append(key)
            if len(waiting) == len(keys):
                gate.set()
        return piece.text

    async def read_all():
        return await asyncio.gather(*map(read, keys))

    keys = [f"key-{number}" for number in range(120)]
    script.replies(lambda asked: asked.key, gate=gate, times=None)
    assert loop.spawn(read_all()).result() == keys


def test_ambient_variables_have_no_effect(script, question, name, monkeypatch):
    for variable in (
        "OPENAI_API_KEY",
        "OPENAI_ADMIN_KEY",
        "OPENAI_ORG_ID",
        "OPENAI_PROJECT_ID",
        "ANTHROPIC_API_KEY",
        "ANTHROPIC_AUTH_TOKEN",
        "ANTHROPIC_PROFILE",
        "GOOGLE_API_KEY",
        "GEMINI_API_KEY",
        "GOOGLE_GENAI_API_VERSION",
        "GOOGLE_CLOUD_PROJECT",
    ):
        monkeypatch.setenv(variable, "ambient")
    for variable in ("OPENAI_BASE_URL", "ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL"):
        monkeypatch.setenv(variable, f"http://127.0.0.1:{free_port()}")
    for variable in ("OPENAI_CUSTOM_HEADERS", "ANTHROPIC_CUSTOM_HEADERS"):
        monkeypatch.setenv(variable, "Authorization: Bearer ambient\nX-Other: ambient")
    monkeypatch.setenv("GOOGLE_GENAI_USE_VERTEXAI", "true")
    monkeypatch.setenv("GOOGLE_GENAI_CLIENT_MODE", "replay")
    monkeypatch.setattr(plugins().get_plugin(name), "client", None)
    ask(question)
    assert script.requests[0].key == "sk-secret-1"
    assert "ambient" not in str(script.requests[0].headers)
