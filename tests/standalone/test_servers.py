"""Model servers as people run them, called from the browser."""

import json

from apps.providers.types import Usage
from tests.support.dialects import event
from tests.support.ollama import Installed

CALL = """
    const { shipped } = await import("./static/standalone/shipped.js");
    const messages = [{ role: "user", content: given.text, images: given.images }];
    const call = { ...shipped.calls[given.kind], system: "Be brief.", messages };
    return m.generate(given.route, call, new AbortController().signal)
      .then(({ text }) => text, ({ code }) => code);"""


def ask(tab, model, kind="reply", text="Hi", provider="compatible", images=()):
    route = {"provider": provider, "address": tab.vendors.url_for(provider), "model": model}
    given = {"route": route | {"key": "k"}, "kind": kind, "text": text, "images": list(images)}
    return tab.call("providers", CALL, given)


def format_of(body):
    return body.get("response_format", {}).get("type")


def test_servers_that_refuse_an_option_or_speak_their_own_way(tab, vendors):
    script = vendors.scripts["compatible"]
    tab.go()
    for model, refused, words in [
        ("deepseek", lambda body: format_of(body) == "json_schema", "This type is unavailable"),
        ("lm-studio", format_of, "'response_format.type' must be 'text'"),
        ("azure", lambda body: "max_tokens" in body, "Use 'max_completion_tokens' instead."),
        ("strict", lambda body: "stream_options" in body, "Unknown field: stream_options"),
    ]:
        script.reset()
        script.refuses(refused, words).answers("{}", None, times=None).replies("{}", times=None)
        assert ask(tab, model, "evaluator") == "{}"
        tries = len(script.requests)
        assert (ask(tab, model, "evaluator"), len(script.requests)) == ("{}", tries + 1)
    assert '"type": [' not in json.dumps(script.requests[-1].schema)

    script.reset()
    parts = [{"type": "thinking", "thinking": []}, {"type": "text", "text": "Four."}]
    ending = event({"choices": [{"delta": {"content": parts}, "finish_reason": "stop"}]})
    tab.call("shipped", "m.shipped.providers.compatible.timeout = 1.5")
    script.replies(raw=[*[b": PROCESSING\n\n"] * 8, ending], pace=0.2)
    assert ask(tab, "mistral") == "Four."

    script.replies(usage=Usage(input=2048, output=5))
    assert ask(tab, "small", text="many words " * 3000) == "prompt_cut"
    script.refuses(lambda body: "image_url" in json.dumps(body), "Images are not supported")
    assert ask(tab, "blind", images=["data:image/jpeg;base64,AAAA"]) == "no_pictures"

    discarded = {"type": "message_delta", "delta": {"stop_reason": "schema_enforcement_failed"}}
    vendors.scripts["anthropic"].answers(raw=[event(discarded)])
    assert ask(tab, "claude", "evaluator", provider="anthropic") == "invalid_answer"


def test_ollama_gets_a_context_that_fits_and_says_that_it_cannot_see(tab, vendors):
    script = vendors.scripts["compatible"]
    script.ollama = Installed()
    tab.begin("compatible", key="")
    tab.press("Attach a picture")
    tab.sees("cannot see pictures", ".answer-notice")

    script.refuses(lambda body: body["options"]["num_ctx"] < 32768, "exceeds the context length")
    script.replies("Read.", times=None)
    assert ask(tab, "llama3", text="word " * 6000) == ask(tab, "llama3") == "Read."
    bodies = [asked.body for asked in script.requests]
    assert [body["options"]["num_ctx"] for body in bodies] == [8192, 16384, 32768, 32768]
    assert not any(body["think"] or body["truncate"] for body in bodies)
