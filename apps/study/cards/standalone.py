"""Cut a tutor's words down to a question that stands alone and keeps its answer to itself."""

import re
from collections.abc import Sequence

from apps.study.cards.cloze import BLANK
from apps.study.cards.draft import gives_away, words

LONGEST = 1500
_PARAGRAPH = re.compile(r"(?:```.*?```|\$\$.*?\$\$|[^\n]|\n(?!\s*\n))+", re.DOTALL)
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!^\d\.)(?<!\n\d\.)( +)(?=[¿¡*$A-ZÁÉÍÓÚÑÄÖÜ])")
_ENDINGS = r"\s*(?:[,.!:;—–]|$)"
_PRAISE = re.compile(
    r"""[¡*]*(?:(?:that's|that\ is|very|muy|sehr|das\ ist)\ )?
    (?:yes|good|great|nice|right|correct|exactly|perfect|excellent|well\ done|hi|hello|welcome
    |sí|bien|correcto|exacto|perfecto|excelente|genial|eso\ es|hola
    |ja|gut|richtig|genau|super|prima|perfekt|stimmt|hallo)
    (?:\ (?:job|work|start|question|hecho|gemacht))?\**"""
    + _ENDINGS,
    re.IGNORECASE | re.VERBOSE,
)
_SETBACK = re.compile(
    r"""[¡*]*(?:no|not\ quite|not\ yet|not\ exactly|almost|close|(?:good|nice)\ try
    |casi|todavía\ no|aún\ no|no\ del\ todo|no\ exactamente|buen\ intento
    |nein|fast|nicht\ ganz|noch\ nicht|guter\ versuch)\**"""
    + _ENDINGS,
    re.IGNORECASE | re.VERBOSE,
)
_SAME_TASK = re.compile(
    r"\b(?:again|hint|de nuevo|otra vez|pista|noch ?(?:ein)?mal|tipp|hinweis)\b", re.IGNORECASE
)
_NEW_TASK = re.compile(
    r"""[¡*]*(?:your\ turn|now\ you|now\ try|try\ this|next\ one
    |here(?:'s|\ is)\ a(?:nother|\ new|\ similar)
    |tu\ turno|te\ toca|ahora\ tú|ahora\ intenta|du\ bist\ dran|jetzt\ du|nun\ du)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_POINTS_BACK = re.compile(
    r"""^(?:you(?:'re|'ve|\ are|\ wrote|\ said|\ \w+ed)|that(?:'s|\ is)|\w+[ai]ste|estás|du\ hast)\b
    | \b(?:it|that|this|them|those|both)(?:[?.]|\ (?:happens?|means?|works?|to|be)\b)
    | \b(?:the\ same|the\ other|previous|above
    |eso|ambos|ambas|anterior|beide|davon|daran|oben)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_SET_APART = ("```", "$$", "\\[", ">", "- ", "1.", "|")
_FEWEST_WORDS = 5
_MOST_OF_IT = 0.65


def question_from(asked: Sequence[str], answer: str) -> str:
    """`asked` is what the tutor said before the mistake, latest first.

    A hint or a "try again" means nothing days later, so the task that it was about comes too.
    """
    paragraphs: list[str] = []
    for message in asked:
        task = _task(message)
        paragraphs = task + paragraphs
        if not _leans_on_earlier(message, task):
            break
    kept = [_without(answer, paragraph) for paragraph in paragraphs[:-1]]
    kept += [_without(answer, paragraph, is_task=True) for paragraph in paragraphs[-1:]]
    kept = [paragraph for paragraph in kept if paragraph]
    while len(kept) > 1 and len("\n\n".join(kept)) > LONGEST:
        del kept[0]
    return "\n\n".join(kept)[-LONGEST:]


def _task(message: str) -> list[str]:
    """The paragraph that asks, and what sets it up. The lesson before them would be a crib."""
    found = (_without_reaction(each.strip()) for each in _PARAGRAPH.findall(message))
    paragraphs = [paragraph for paragraph in found if paragraph]
    asking = [index for index, paragraph in enumerate(paragraphs) if "?" in paragraph]
    last = asking[-1] if asking else len(paragraphs) - 1
    for index in reversed(range(len(paragraphs))):
        pieces = _SENTENCE_END.split(paragraphs[index])
        for at, sentence in enumerate(pieces):
            task = ["".join(pieces[at:]), *paragraphs[index + 1 :]]
            if _NEW_TASK.match(sentence) and _says_enough(task, 2 * _FEWEST_WORDS):
                return task
    first = max(0, last - 1)
    while first and paragraphs[first].startswith(_SET_APART):
        first -= 1
    return paragraphs[first:]


def _without_reaction(paragraph: str) -> str:
    """Without "Well done!" or "Not quite.", which spoke of some other answer."""
    pieces = _SENTENCE_END.split(paragraph)
    while pieces and (reaction := _PRAISE.match(pieces[0]) or _SETBACK.match(pieces[0])):
        if "?" in pieces[0] or "\n" in pieces[0] or (len(pieces) == 1 and ":" in pieces[0]):
            pieces[0] = pieces[0][reaction.end() :].lstrip()
            break
        del pieces[:2]
    return "".join(pieces)


def _leans_on_earlier(message: str, task: list[str]) -> bool:
    if task and _NEW_TASK.match(task[0]) and _says_enough(task, _FEWEST_WORDS):
        return False
    if not _says_enough(task, _FEWEST_WORDS):
        return True
    opening = _SENTENCE_END.split(task[0])[0]
    return bool(
        _SETBACK.match(message.strip())
        or _SAME_TASK.search(message)
        or _POINTS_BACK.search(opening)
    )


def _says_enough(task: list[str], least: int) -> bool:
    return len(words(" ".join(task))) >= least


def _without(answer: str, paragraph: str, is_task: bool = False) -> str:
    """Statements of the answer go. A question stays whole: "ser or estar?" must name both."""
    pieces = _SENTENCE_END.split(paragraph)
    for at in range(0, len(pieces), 2):
        sentence = pieces[at]
        if not answer or "?" in sentence or (is_task and at == len(pieces) - 1):
            continue
        if _states(sentence, answer):
            pieces[at] = ""
        elif gives_away(sentence, answer):
            literal = rf"(?<!\w){re.escape(answer.rstrip('.'))}(?!\w)"
            pieces[at] = re.sub(literal, BLANK, sentence, flags=re.IGNORECASE)
    return " ".join(filter(None, pieces[::2]))


def _states(sentence: str, answer: str) -> bool:
    """Whether the sentence says the idea, in nearly the same words."""
    idea = {word[:5] for word in words(answer) if len(word) > 3}
    said = {word[:5] for word in words(sentence)}
    return len(idea) > 1 and len(idea & said) >= _MOST_OF_IT * len(idea)
