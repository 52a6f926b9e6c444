"""Keep text as text when it goes into a prompt or a spreadsheet."""

import json


def quoted(tag: str, data: object) -> str:
    """Data for a prompt, as JSON inside a tag that nothing in the data can close."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    return f"<{tag}>\n{text}\n</{tag}>"


def spreadsheet_cell(value: object) -> str:
    """A CSV cell that no spreadsheet runs as a formula."""
    text = "" if value is None else str(value)
    risky = text.startswith(("\t", "\r", "\n")) or text.lstrip().startswith(tuple("=+-@＝＋－＠"))
    return f"'{text}" if risky else text


def storable(text: str) -> str:
    """Without NUL and lone surrogates, which JSON can carry and a database cannot."""
    return text.replace("\0", "").encode(errors="ignore").decode()
