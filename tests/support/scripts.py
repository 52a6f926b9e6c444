"""What a fake vendor has been told to say, and what it has been asked."""

import json
import re
import threading
from dataclasses import dataclass, field
from typing import Any

from apps.providers.types import Usage

DEFAULT_REPLY = "Let us take the next step together."
THEIR_WORDS = "(their words)"  # in an answer, it stands for the learner's message


@dataclass
class Recorded:
    model: str
    key: str
    system: str = ""
    messages: list = field(default_factory=list)  # {"role": "user" | "assistant", "content"}
    schema: dict | None = None
    images: list = field(default_factory=list)
    max_tokens: int | None = None
    audio: bytes | None = None
    headers: Any = None
    body: Any = None
    hung_up: bool = False
    ended: threading.Event = field(default_factory=threading.Event)

    @property
    def text(self):
        return "\n".join([self.system, *(message["content"] for message in self.messages)])

    def wait_for_hang_up(self, timeout=10):
        return self.ended.wait(timeout) and self.hung_up


@dataclass
class Answer:
    content: Any = DEFAULT_REPLY  # text, something to send as JSON, or a function of the request
    times: int | None = 1  # None: whenever nothing else is queued
    finish: str = "stop"  # or "length", "refusal"
    usage: Usage | bool | None = None  # None: counted from the text; False: not reported
    delay: float = 0  # seconds before the first chunk
    pace: float = 0  # seconds between chunks
    cut_after: int | None = None  # chunks before the connection breaks
    end_after: int | None = None  # chunks before the response ends cleanly, with no finish reason
    error_after: int | None = None  # chunks before an error inside the stream
    stall_after: int | None = None  # chunks before silence
    lingers: bool = False  # the response stays open after its last event
    gate: threading.Event | None = None  # waits after the first chunk until it is set
    status: int | None = None
    failure: str | None = None  # "bad_key", "no_credit", "rate_limit" or "unknown_model"
    retry_after: float | str | None = None
    redirect: str | None = None
    message: str | None = None  # of the error, in place of the dialect's
    raw: list[bytes] | None = None  # the stream as it is, in place of the content

    def chunks(self, request):
        content = self.content(request) if callable(self.content) else self.content
        text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)
        if said := re.search(r'"learner_message":"((?:[^"\\]|\\.)*)"', request.text):
            text = text.replace(THEIR_WORDS, said[1])
        return re.findall(r"\s*\S+|\s+", text)

    def usage_for(self, request, chunks):
        if self.usage is None:
            return Usage(input=len(request.text) // 4 + 1, output=len(chunks))
        return self.usage or None


class Script:
    def __init__(self):
        self.reset()

    def reset(self):
        self.requests = []
        self.preflights = []  # the headers of each
        self._queue = []
        self._failure = None
        self._refusals = []
        self.ollama = None  # or tests.support.ollama.Installed

    def replies(self, text=DEFAULT_REPLY, **how):
        """Queue an answer to a request without a schema."""
        return self._add(lambda asked: not asked.schema and asked.audio is None, text, how)

    def answers(self, content="", about="advance", **how):
        """Queue an answer to a request whose schema has this property (None: any schema)."""

        def fits(asked):
            return asked.schema and (about is None or about in asked.schema.get("properties", {}))

        return self._add(fits, content, how)

    def hears(self, text="", **how):
        """Queue a transcription."""
        return self._add(lambda asked: asked.audio is not None, text, how)

    def fails(self, **how):
        """Fail every request, or the next `times` of them, before anything queued."""
        self._failure = Answer(**{"times": None, **(how or {"status": 500})})
        if how.keys() == {"times"}:
            self._failure.status = 500
        return self

    def refuses(self, when, message, status=400):
        """Refuse every request for whose body `when` is true."""
        self._refusals.append((when, Answer(status=status, message=message)))
        return self

    def recovers(self):
        self._failure = None

    def _add(self, fits, content, how):
        self._queue.append((fits, Answer(content, **how)))
        return self

    def answer_to(self, request):
        self.requests.append(request)
        for when, refusal in self._refusals:
            if when(request.body):
                return refusal
        fitting = [answer for fits, answer in self._queue if fits(request)]
        counted = [answer for answer in fitting if answer.times]
        standing = [answer for answer in reversed(fitting) if answer.times is None]
        failing = [self._failure] if self._failure and self._failure.times != 0 else []
        default = Answer(status=500 if request.schema else None)
        if list((request.schema or {}).get("properties", ())) == ["ok"]:  # the connection test
            default = Answer({"ok": True})
        answer = [*failing, *counted, *standing, default][0]
        if answer.times:
            answer.times -= 1
        return answer
