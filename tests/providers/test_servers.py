"""Servers as people run them, imitated from their documentation and issue trackers."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.providers import capabilities, schemas
from apps.providers.context import was_cut
from apps.providers.errors import failure_of as failure_for
from apps.providers.types import Finish, Message, Request, Route, Usage
from tests.support.asking import ask, failure_of
from tests.support.dialects import event

SCHEMA = {"type": "object", "properties": {"advance": {"type": ["string", "null"]}}}
PICTURE = Message("user", "What is this?", (b"jpeg",))
MODELS = {"compatible": "compatible/m", "openai": "gpt-6-luna", "anthropic": "claude-haiku-5-5"}


@pytest.fixture
def server(vendors):
    return vendors.scripts["compatible"]


@pytest.fixture
def asking(vendors):
    def request(message="Hi", schema=None, provider="compatible"):
        route = Route(provider, MODELS[provider], "key", vendors.url_for(provider))
        message = Message("user", message) if isinstance(message, str) else message
        return Request(route, "Teach.", (message,), 100, schema)

    return request


def format_of(body):
    return body.get("response_format", {}).get("type")


@pytest.mark.parametrize(
    ("refuses", "words", "tries"),
    [
        (lambda b: format_of(b) == "json_schema", "This response_format type is unavailable", 2),
        (lambda b: format_of(b), "Something that names no option", 3),
        (lambda b: "max_tokens" in b, "Use 'max_completion_tokens', not 'max_tokens'.", 2),
        (lambda b: b["max_tokens"] > 2000, "max_tokens must be at most 2000", 2),
        (lambda b: "stream_options" in b, "Extra inputs are not permitted: stream_options", 2),
    ],
)
def test_a_refused_option_is_done_without_and_remembered(server, asking, refuses, words, tries):
    server.refuses(refuses, words).answers("{}", times=None)
    assert ask(asking(schema=SCHEMA))[-1].finish == Finish.STOP
    assert len(server.requests) == tries
    ask(asking(schema=SCHEMA))
    assert len(server.requests) == tries + 1
    assert '"advance"' in server.requests[-1].system


def test_a_workaround_that_did_not_help_is_not_remembered(server, asking):
    server.fails(status=400)
    assert failure_of(asking(schema=SCHEMA)).code == "bad_request"
    server.recovers()
    server.answers("{}")
    ask(asking(schema=SCHEMA))
    assert format_of(server.requests[-1].body) == "json_schema"


def test_anthropic_does_without_a_format_that_its_model_lacks(vendors, asking):
    script = vendors.scripts["anthropic"]
    script.refuses(lambda body: "output_config" in body, "It does not support output_config.")
    ask(asking(schema=SCHEMA, provider="anthropic"))
    assert '"advance"' in script.requests[-1].system


def test_a_list_of_types_is_sent_as_any_of():
    field = schemas.adapt(SCHEMA)["properties"]["advance"]
    assert field == {"anyOf": [{"type": "string"}, {"type": "null"}]}


def chunk(content, finish=None, **more):
    return event({"choices": [{"delta": {"content": content}, "finish_reason": finish}], **more})


def test_content_in_parts_is_read_without_its_thoughts(server, asking):
    thought = {"type": "thinking", "thinking": [{"type": "text", "text": "Hmm."}]}
    server.replies(raw=[chunk([thought]), chunk([{"type": "text", "text": "Yes"}], "stop")])
    assert ask(asking())[-1].text == "Yes"


def test_comments_keep_a_call_alive_and_a_reported_cost_is_read(server, asking, settings):
    ask(asking())
    settings.PROVIDER_TIMEOUT = 0.5
    last = chunk("Yes", "stop", usage={"prompt_tokens": 3, "cost": 0.0125})
    server.replies(raw=[*[b": PROCESSING\n\n"] * 14, last], pace=0.05)
    assert ask(asking())[-1].cost_usd == Decimal("0.0125")


def test_a_refusal_of_pictures_is_named_and_remembered(server, asking):
    server.refuses(lambda body: "image_url" in str(body), "image input is not supported", 500)
    request = asking(PICTURE)
    assert capabilities.can_see(request.route)
    assert failure_of(request).code == failure_of(request).code == "no_pictures"
    assert len(server.requests) == 1 and not capabilities.can_see(request.route)


@pytest.mark.parametrize(
    ("status", "words", "code"),
    [
        (400, "You have reached your specified API usage limits.", "spend_limit"),
        (403, "Key limit exceeded (total limit).", "spend_limit"),
        (429, "Your project has exceeded its monthly spending cap.", "spend_limit"),
        (429, "Rate limit reached for requests.", "rate_limit"),
        (400, "This model's maximum context length is 4096 tokens.", "too_long"),
        (400, "the input length exceeds the context length", "too_long"),
        (500, "the request exceeds the available context size", "too_long"),
    ],
)
def test_overflows_and_spend_limits_have_their_own_advice(status, words, code):
    assert failure_for(status, words) == code


@given(
    st.lists(st.text("abcñ中 \n.,()7", min_size=1, max_size=12), min_size=1), st.integers(1, 900)
)
def test_a_prompt_is_never_called_cut_at_a_token_for_each_three_characters(words, times):
    text = " ".join(words) * times
    request = Request(Route("compatible", "m"), "", (Message("user", text),), 1)
    assert not was_cut(request, Usage(input=len(text) // 3 + 1))
    assert not was_cut(request, Usage(input=1024, cache_read=len(text)))
