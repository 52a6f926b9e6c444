"""What is particular to one vendor, or lies between the gateway and the plugins."""

import asyncio
import time
from email.utils import formatdate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.core import loop
from apps.providers import calls
from apps.providers.errors import ProviderError, failure_of, seconds_to_wait
from apps.providers.plugins.base import alternating
from apps.providers.routes import routes_from
from apps.providers.stall_timer import StallTimer
from apps.providers.types import Message, Request, Route, Usage
from tests.support.asking import ask


def test_a_recording_is_transcribed(provider, vendors):
    def transcribe():
        route = Route("openai", "gpt-transcribe", "sk-1", vendors.url_for("openai"))
        return loop.spawn(calls.transcribe(route, b"\0\1", "audio/webm;codecs=opus", "es")).result()

    provider.hears("Buenos días", usage=Usage(30, 3)).hears(failure="bad_key")
    result = transcribe()
    assert (result.text, result.usage) == ("Buenos días", Usage(30, 3))
    [asked] = provider.requests
    assert (asked.audio, asked.key) == (b"\0\1", "sk-1")
    assert asked.body == {"model": "gpt-transcribe", "languages[]": "es", "filename": "speech.webm"}
    with pytest.raises(ProviderError, match="did not accept the key"):
        transcribe()


def test_anthropic_caches_only_what_comes_again(vendors):
    script = vendors.connect("anthropic")
    talk = (Message("user", "a"), Message("assistant", "b"), Message("user", "c"))
    for messages in (talk, talk[:1]):
        ask(Request(routes_from({})[0], "You teach.", messages, 50))
    conversation, single = (asked.body for asked in script.requests)
    assert "cache_control" in conversation["messages"][-2]["content"][-1]
    assert "cache_control" not in str(conversation["messages"][-1])
    assert "cache_control" in single["system"][0]
    assert "cache_control" not in str(single["messages"])


def test_openai_is_told_not_to_keep_the_conversation(provider):
    ask(Request(routes_from({})[0], "", (Message("user", "a"),), 50))
    assert provider.requests[0].body["store"] is False


def test_an_answer_is_whole_at_its_last_event_though_the_server_lingers(provider, settings):
    settings.PROVIDER_TIMEOUT = 30
    provider.replies("One two.", lingers=True)
    result = ask(Request(routes_from({})[0], "", (Message("user", "a"),), 50))[-1]
    assert result.text == "One two." and result.usage


def test_geminis_bad_key_is_known_by_its_message_alone():
    assert failure_of(400, "API key not valid. Please pass a valid API key.") == "bad_key"


def test_retry_after_may_be_seconds_a_date_or_nonsense():
    assert seconds_to_wait("2.5") == 2.5
    assert 3000 < seconds_to_wait(formatdate(time.time() + 3600, usegmt=True)) <= 3600
    assert [seconds_to_wait(text) for text in (None, "soon", "nan", "-1")] == [None, None, None, 0]


def test_the_stall_timer_counts_only_the_time_spent_waiting():
    async def slow_reader():
        timer = StallTimer(0.01)
        for _ in range(3):
            with timer:
                pass
            await asyncio.sleep(0.02)
        with pytest.raises(TimeoutError), timer:
            await asyncio.Event().wait()
        return asyncio.current_task().cancelling()

    assert loop.spawn(slow_reader()).result() == 0


@given(st.lists(st.builds(Message, st.sampled_from(["user", "assistant"]), st.text(max_size=3))))
def test_any_conversation_alternates_and_loses_no_words(messages):
    turns = alternating(messages)
    assert [turn.role for turn in turns] == ["user", "assistant"] * (len(turns) // 2) + ["user"]
    for message in messages:
        said = (turn.content for turn in turns if turn.role == message.role)
        assert message.content.strip() in "".join(said)
