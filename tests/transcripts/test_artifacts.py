import io
import json

import pytest

from apps.transcripts.readers.export import Export
from tests.support.exports import as_json, chatgpt_chat


def reply_in(record):
    [chat] = Export(io.BytesIO(as_json(record)))
    return chat.messages[-1].text


def test_a_formula_widget_is_kept_as_maths():
    widget = json.dumps({"math_block_widget_always_prefetch_v2": {"content": r"V = \pi r^2 h"}})
    chat = chatgpt_chat("Cones", ["Volume?", f"Use:\n\n\ue200genui\ue202{widget}\ue201"])
    assert reply_in(chat) == "Use:\n\n$$V = \\pi r^2 h$$"


def test_a_canvas_is_kept():
    chat = chatgpt_chat("Quiz", ["Quiz me", json.dumps({"type": "document", "content": "1 + 1?"})])
    chat["mapping"]["n2"]["message"]["recipient"] = "canmore.create_textdoc"
    assert reply_in(chat) == "1 + 1?"


@pytest.mark.parametrize(
    ("tool", "given", "shown"),
    [
        ("artifacts", {"type": "text/markdown", "content": "1 + 1?"}, "\n\n1 + 1?"),
        ("artifacts", {"command": "update", "new_str": "2 + 2?"}, "\n\n2 + 2?"),
        ("artifacts", {"type": "text/html", "content": "<p>"}, "\n\n```html\n<p>\n```"),
        ("create_file", {"path": "/mnt/outputs/quiz.md", "file_text": "3?"}, "\n\n3?"),
        ("web_search", {"content": "a query"}, ""),
    ],
)
def test_an_artifact_is_kept_and_other_tools_are_not(tool, given, shown):
    blocks = [{"type": "text", "text": "Here."}, {"type": "tool_use", "name": tool, "input": given}]
    chat = {"name": "Quiz", "chat_messages": [{"sender": "assistant", "content": blocks}]}
    assert reply_in(chat) == f"Here.{shown}"


def test_an_exponent_in_gemini_stays_one():
    answer = [{"html": "<p>10<sup>5</sup> Pa</p>"}]
    record = {"header": "Gemini Apps", "title": "Prompted A bar?", "safeHtmlItem": answer}
    assert reply_in(record) == "10⁵ Pa"
