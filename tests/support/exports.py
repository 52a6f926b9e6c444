"""Invented chat exports."""

import io
import json
import zipfile


def chatgpt_chat(title, texts, chat_id=None):
    """One branch, in which the user and the assistant take turns."""
    mapping = {"n0": {"message": None, "parent": None}}
    for number, text in enumerate(texts, 1):
        message = {
            "author": {"role": "user" if number % 2 else "assistant"},
            "content": {"content_type": "text", "parts": [text]},
            "create_time": 1772442000 + number,
        }
        mapping[f"n{number}"] = {"message": message, "parent": f"n{number - 1}"}
    chat = {"title": title, "mapping": mapping, "current_node": f"n{len(texts)}"}
    return chat | {"id": chat_id or title, "create_time": 1772442000}


def as_json(*chats):
    return json.dumps(chats).encode()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def findings(**fields):
    return {
        "topic": "Spanish verbs",
        "subtopics": ["Ser and estar"],
        "user_level": "beginner",
        "strengths": ["Present tense"],
        "weaknesses": ["The subjunctive"],
        "error_patterns": ["Uses ser for location"],
        "recommended_method": "error_based",
        "recommended_focus": "Ser or estar",
        "suggested_curriculum": ["Ser or estar", "Wishes with ojalá"],
        "summary": "You practised verbs.",
        "vocabulary": [{"word": "ojalá", "translation": "I hope", "example": "Ojalá llueva."}],
        "learning_language": "es",
        **fields,
    }
