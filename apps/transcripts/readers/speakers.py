"""Which lines of a pasted chat say who speaks, and which only quote such a label.

A copied page or an exporter gives each label a line of its own. People also write "User: text",
and so do the logs and verb tables inside their messages. There, a line counts only if it is
written the way this chat writes its labels.
"""

import re
from collections import defaultdict
from itertools import dropwhile, pairwise, zip_longest
from typing import NamedTuple

from apps.transcripts.readers.chat import ASSISTANT, USER

EXCHANGE = "exchange"  # a section that holds a quoted question and then its answer
_EXCHANGE_HEADING = re.compile(r"## chat-\d+")
_BOTS = "chatgpt|claude|gemini|copilot"
_SAID = "said|dijo|hat gesagt|sagte"
_YOU_SAID = ("you said", "dijiste", "tú dijiste", "du hast gesagt")
_PAGE_NAMES = re.compile(
    rf"(?P<user>user|you|prompt|{'|'.join(_YOU_SAID)})"
    rf"|assistant|chatgpt|claude|gemini|response|(?:{_BOTS}) (?:{_SAID})"
)
_OTHER_NAMES = re.compile(
    r"(?P<user>me|human|student|usuari[oa]|t[uú]|yo|humano|estudiante|alumn[oa]|has dicho"
    r"|du|ich|(?:be)?nutzer(?:in)?|mensch|schüler(?:in)?)"
    r"|[ak]i|ia|(?:chat)?bot|model|tutor|asistente|assistent|respuesta|antwort"
    rf"|(?:{_BOTS}|gpt|deepseek|grok|perplexity|llama|mistral)(?:[ -](?:\d\S*|opus|sonnet|pro))*"
)
_LABEL = re.compile(
    r"(?P<marks>[\W_]{0,12}?)(?:\[\d[\w :.,/-]{3,24}\] )?"
    r"(?P<name>[^\W\d_](?:[^\W_]|(?: {1,3}|[.-])(?=[^\W_])){1,24})[*_\]]{0,2}"
    r"(?P<aside> ?[(\[][^()\[\]]{1,30}[)\]][*_]{0,2})?(?: ?(?P<colon>[:：])|$)"
)
_PAGE_MARKS = re.compile(r" *#* *(?:\*\*|__)?")
_NAMED_BOT = re.compile(rf"[#* ]*(\w.{{0,60}}) (?:{_SAID}):[* ]*")
_ODD_SPACE = re.compile("[\t\xa0\u202f]")


class Label(NamedTuple):
    line: int
    role: str
    name: str
    dress: str = ""  # what stands before the name, and whether a colon follows
    text: str = ""  # the rest of its line
    on_page: bool = True  # a line of its own, as pages and exporters write it
    tight: bool = False  # no blank line above it
    introduced: bool = False  # the text above it ends in a colon

    @property
    def voice(self) -> tuple[str, str]:
        return self.name, self.dress


def label_in(line: str, number: int = 0) -> Label | None:
    if _EXCHANGE_HEADING.fullmatch(line.strip()):
        return Label(number, EXCHANGE, EXCHANGE)
    if not (found := _LABEL.match(_ODD_SPACE.sub(" ", line[:200]).rstrip())):
        return None
    name, marks = " ".join(found["name"].split()), found["marks"]
    page_name = _PAGE_NAMES.fullmatch(name.lower())
    if not (known := page_name or _OTHER_NAMES.fullmatch(name.lower())):
        return None
    text, bold = line[found.end() :].rstrip(), marks[len(marks.rstrip("*_")) :]
    if bold and found[0].count(bold) == 1:  # it closes after the colon, or at the line's end
        text = text.removeprefix(bold) if text.startswith(bold) else text.removesuffix(bold)
    text = text.strip()
    on_page = page_name and _PAGE_MARKS.fullmatch(marks) and not (text or found["aside"])
    dress = re.sub(r"[^ -~]+ ?", "", marks) + (found["colon"] or "")  # each role has its own emoji
    return Label(number, USER if known["user"] else ASSISTANT, name, dress, text, bool(on_page))


def speaking(labels: list[Label]) -> list[Label]:
    """Those that begin a message."""
    on_page, typed = _on_page(labels), _typed(labels)
    if not typed:
        return on_page or _lone_question(labels)
    if not on_page:
        return typed
    roles = {label.role for label in on_page}
    opens = on_page[0].line <= typed[0].line and roles != {ASSISTANT}
    if opens and (len(roles) > 1 or on_page[0] != typed[0]):
        return on_page
    # An exporter may put "User: Ana" among the details above its first real label.
    is_dialogue = len(roles) == 1 or (typed[0].text and _take_turns(typed[:2]))
    return typed if is_dialogue and len(typed) > len(set(on_page) - set(typed)) else on_page


def with_named_bot(labels: list[Label], lines: dict[int, str]) -> list[Label]:
    """A custom GPT answers as "Math Solver said:". Such a name counts if it alone takes turns."""
    if any(label.name.lower() not in _YOU_SAID for label in labels):
        return labels
    by_name = defaultdict(list)
    for number, line in lines.items():
        if number > labels[0].line and (found := _NAMED_BOT.fullmatch(line[:200])):
            by_name[found[1]].append(Label(number, ASSISTANT, found[1]))
    enough = max(2, len(labels) - 1)
    merged = (sorted(labels + answers) for answers in by_name.values() if len(answers) >= enough)
    return next(filter(_take_turns, merged), labels)


def _on_page(labels: list[Label]) -> list[Label]:
    alone = [label for label in labels if label.on_page]
    if not alone:
        return []
    # A lone "response" or "user:" is ordinary text, unless the first label was like that too.
    first = alone[0]
    alone = [
        label
        for label in alone
        if (label.role == EXCHANGE) == (first.role == EXCHANGE)
        and (first.name.islower() or not label.name.islower())
    ]
    # A page whose labels read "You said" also has the product's bare name in its sidebar.
    rest = list(dropwhile(lambda label: label.name.lower() in _BOTS.split("|"), alone))
    return rest if rest and rest[0].name.lower() in _YOU_SAID else alone


def _typed(labels: list[Label]) -> list[Label]:
    labels = [label for label in labels if label.role != EXCHANGE]
    roles = {(label.dress, label.role) for label in labels}
    paired = (x for x in labels if {(x.dress, USER), (x.dress, ASSISTANT)} <= roles)
    if (first := next(paired, None)) is None:
        return []
    labels = labels[labels.index(first) :]
    voices = first.voice, _partner(first, labels)
    own = _without_quotes([label for label in labels if label.voice in voices])
    return _with_missing(own, [label for label in labels if label.voice not in voices])


def _partner(first: Label, labels: list[Label]) -> tuple[str, str]:
    """The voice that answers most of the first one's turns, or else the one that stands clear."""
    answered: dict[tuple[str, str], set[int]] = defaultdict(set)
    turn = 0
    for label in labels:
        turn += label.voice == first.voice
        if label.role != first.role and label.dress == first.dress:
            answered[label.voice].add(turn)
    clear = {label.voice for label in labels if not label.tight}
    quoted = {b.voice for a, b in pairwise(labels) if a.role == first.role and a.name != first.name}
    return max(answered, key=lambda one: (len(answered[one]), one in clear, one not in quoted))


def _without_quotes(labels: list[Label]) -> list[Label]:
    """Where blank lines part the turns, a dialogue inside one is quoted up to the next blank."""
    kept, quoting = labels[:1], False
    for label, below in zip_longest(labels[1:], labels[2:]):
        crowded = label.tight or bool(below and below.tight)
        echoed = label.introduced and below is not None and below.role == label.role
        signs = crowded + label.introduced + (label.role == kept[-1].role or echoed)
        quoting = (quoting and label.tight) or signs > 1
        if not quoting:
            kept.append(label)
    return kept if _take_turns(kept) and not (quoting and labels[1].tight) else labels


def _with_missing(labels: list[Label], others: list[Label]) -> list[Label]:
    """A label that is written differently counts if it alone fills a gap in the turn-taking."""
    own, turns = set(labels), labels[:1]
    gap: list[Label] = []
    for label in sorted([*labels[1:], *others]):
        if label in own:
            turns += [*gap, label] if len(gap) == 1 and label.role == turns[-1].role else [label]
            gap = []
        elif label.role != turns[-1].role and label.dress == turns[0].dress:
            gap.append(label)
    return turns + gap if len(gap) == 1 and turns[-1].role == USER else turns


def _lone_question(labels: list[Label]) -> list[Label]:
    is_question = len(labels) == 1 and labels[0].role == USER and labels[0].line == 0
    return labels if is_question and labels[0].text and labels[0].name[0].isupper() else []


def _take_turns(labels: list[Label]) -> bool:
    return len(labels) > 1 and all(one.role != other.role for one, other in pairwise(labels))
