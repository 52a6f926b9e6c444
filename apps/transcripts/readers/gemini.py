"""Gemini's activity in Google Takeout, as JSON or HTML: one record per prompt, newest first.

The HTML is machine-written and escapes every `<` in its text, so patterns can read it. A tree
parser would take quadratic time on a file of nothing but opening tags.
"""

import html
import re
from collections import Counter
from collections.abc import Iterator
from typing import IO, NamedTuple

from apps.materials.readers.scripts import as_script
from apps.transcripts.readers import limits, refusals
from apps.transcripts.readers.chat import (
    ASSISTANT,
    USER,
    Chat,
    Json,
    Skip,
    Source,
    chat_of,
    joined,
    objects,
    seconds,
    string,
)

_KNOWN_PREFIX = re.compile(
    r"\s*(?:Prompted|Eingegebener\sPrompt:|Hiciste\sla\spetici\S{1,2}n|Has\sdicho:)(?:\s|$)"
)
_ANY_PREFIX = re.compile(r"[^:\xa0\n]{2,40}(?:\xa0?:\s|\xa0)")
_LINK = re.compile(r"gemini\.google\.com/(?:u/\d+/)?app/([\w-]+)")
_JSON_HEADER = re.compile(r'"header"\s*:\s*"[^"]{0,60}Gemini')
_HTML_HEADER = re.compile(r"header-cell[^<>]{0,200}>(?:\s*<[^<>]{0,200}>){0,3}[^<]{0,60}Gemini")
_RECORD = re.compile(r"""<div class=["']outer-cell""")
_CELL = re.compile(r"""<div class=["']content-cell[^<>]*>""")
_BLOCKS = "p|div|ul|ol|li|h[1-6]|pre|blockquote|table|tr|td|th|hr|dl|dt|dd"
_BLOCK = re.compile(rf"</?(?:{_BLOCKS})\b[^<>]*>", re.IGNORECASE)
_BREAK = re.compile(r"<br\s*/?>", re.IGNORECASE)
_SCRIPT = re.compile(r"<(sup|sub)>([^<]{1,100})</\1>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z!][^<>]*>")
_DATE_LINE = re.compile(
    r"(?:^|(?<=>))[^<>]{0,30}\d{4}[^<>]{1,20}\d[:.]\d\d[:.]\d\d[^<>]{0,25}(?:<br\s*/?>|$)"
)


class Activity(NamedTuple):
    title: str  # a prefix, and then the prompt
    answer: str
    link: str
    time: float = 0


def is_activity_file(head: str) -> bool:
    return bool(is_activity_page(head) or (head.startswith("[") and _JSON_HEADER.search(head)))


def is_activity_page(head: str) -> bool:
    return head.startswith("<") and bool(_HTML_HEADER.search(head))


def from_json(record: Json) -> Iterator[Activity]:
    if "Gemini" in string(record["header"]):
        answer = joined(item.get("html") for item in objects(record.get("safeHtmlItem")))
        link = _link(joined(detail.get("url") for detail in objects(record.get("details"))))
        time = seconds(record.get("time"))
        yield Activity(string(record.get("title")), _plain(answer), link, time)


def from_html(file: IO[str]) -> Iterator[Activity]:
    for record in limits.counted(_records(file)):
        header, *cells = _CELL.split(record)
        if cells and "Gemini" in header:
            title, answer = _around_date(cells[0])
            yield Activity(_plain(title), _plain(answer), _link(cells[-1]))


def chats(activities: list[Activity]) -> Iterator[Chat | Skip]:
    """Prompts that share a link are one chat. Other activity, such as feedback, is ignored."""
    prefix = _prefix_of(activities)
    threads: dict[str | int, list[Activity]] = {}
    oldest_first = activities[::-1]  # the order for equal times, and for HTML, which has none
    oldest_first.sort(key=lambda activity: activity.time)
    for number, activity in enumerate(oldest_first):
        if found := prefix.match(activity.title):
            prompt = activity._replace(title=activity.title[found.end() :])
            threads.setdefault(activity.link or number, []).append(prompt)
    for thread in threads.values():
        said = (pair for one in thread for pair in ((USER, one.title), (ASSISTANT, one.answer)))
        yield chat_of(Source.GEMINI, None, said, thread[0].link, thread[0].time)


def _prefix_of(activities: list[Activity]) -> re.Pattern[str]:
    """In another language, the prefix is what the records that have an answer begin with."""
    answered = [activity.title for activity in activities if activity.answer]
    if not answered or any(_KNOWN_PREFIX.match(activity.title) for activity in activities):
        return _KNOWN_PREFIX
    openings = Counter(found[0] for title in answered if (found := _ANY_PREFIX.match(title)))
    for opening, count in openings.most_common(1):
        if count > len(answered) / 2:
            return re.compile(re.escape(opening))
    raise refusals.unknown_gemini_language()


def _records(file: IO[str]) -> Iterator[str]:
    rest = ""
    while block := file.read(max(limits.BLOCK, len(rest))):
        *whole, rest = _RECORD.split(rest + block)
        yield from whole
        if len(rest) > limits.ONE_CHAT:
            raise refusals.chat_too_large()
    yield rest


def _around_date(cell: str) -> tuple[str, str]:
    """The prompt may quote a date too, so the record's own is the last before the answer."""
    first_block = _BLOCK.search(cell)
    opening = cell[: first_block.start()] if first_block else cell
    dates = [line for line in _DATE_LINE.finditer(opening) if line.start()]
    start, end = dates[-1].span() if dates else (len(opening), len(opening))
    return cell[:start], cell[end:]


def _link(text: str) -> str:
    found = _LINK.search(text)
    return found[1] if found else ""


def _script(found: re.Match[str]) -> str:
    """Or 10<sup>5</sup> would read 105."""
    return html.escape(as_script(html.unescape(found[2]), raised=found[1].lower() == "sup"))


def _plain(markup: str) -> str:
    markup = _SCRIPT.sub(_script, markup)
    text = html.unescape(_TAG.sub("", _BREAK.sub("\n", _BLOCK.sub("\n", markup))))
    return re.sub(r"\n{3,}", "\n\n", text).strip()
