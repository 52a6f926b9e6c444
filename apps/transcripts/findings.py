"""What a model reports on one chunk, read tolerantly, and the merge of many such reports."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, model_validator

from apps.core.choices import Method
from apps.core.text import fold
from apps.projects.models import TITLE_LENGTH, LearnedLanguage

MAX_ITEMS = 12
MAX_LESSONS = 20
MAX_WORDS = 200
MAX_SUMMARIES = 4


def _prose(value: Any) -> str:
    """Models also send null, a list, or an object such as {"pattern": …, "count": 2}."""
    if isinstance(value, dict):
        value = next((inner for inner in value.values() if isinstance(inner, str)), "")
    if isinstance(value, list):
        value = "; ".join(inner for inner in value if isinstance(inner, str))
    return " ".join(value.split())[:1500] if isinstance(value, str) else ""


def _phrase(value: Any) -> str:
    return _prose(value)[:TITLE_LENGTH]


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def _phrases(value: Any) -> list[str]:
    return [phrase for item in _listed(value) if (phrase := _phrase(item))]


def _one_of(choices: Sequence[str]) -> BeforeValidator:
    def read(value: Any) -> str:
        name = _phrase(value).lower().replace("-", "_").replace(" ", "_")
        return name if name in choices else ""

    return BeforeValidator(read)


def _entries(value: Any) -> list[Any]:
    return [item if isinstance(item, dict) else {"word": item} for item in _listed(value)]


Phrase = Annotated[str, BeforeValidator(_phrase)]
Phrases = Annotated[list[str], BeforeValidator(_phrases)]


class Word(BaseModel):
    word: Phrase = ""
    translation: Phrase = ""
    example: Phrase = ""
    phonetic: Phrase = ""
    tags: Phrases = []


class Findings(BaseModel):
    topic: Phrase = ""
    subtopics: Phrases = []
    user_level: Annotated[Phrase, AfterValidator(lambda level: level[:40])] = ""
    strengths: Phrases = []
    weaknesses: Phrases = []
    error_patterns: Phrases = []
    recommended_method: Annotated[str, _one_of(Method.values)] = ""
    recommended_focus: Phrase = ""
    suggested_curriculum: Phrases = []
    summary: Annotated[str, BeforeValidator(_prose)] = ""
    vocabulary: Annotated[list[Word], BeforeValidator(_entries)] = []
    learning_language: Annotated[str, _one_of(LearnedLanguage.values)] = ""

    @model_validator(mode="after")
    def says_something(self) -> "Findings":
        if not (self.topic or self.summary or self.weaknesses or self.error_patterns):
            raise ValueError("Give at least the topic and the summary.")
        return self


def merge(reports: Sequence[Findings]) -> Findings:
    """One report from those of the chunks, which come in the chat's order."""

    def listed(name: str) -> list[str]:
        return ranked(getattr(report, name) for report in reports)[:MAX_ITEMS]

    def commonest(name: str, order: Callable[[Any], Any] = list) -> str:
        return next(iter(ranked([getattr(report, name)] for report in order(reports))), "")

    return Findings(
        topic=commonest("topic"),
        subtopics=listed("subtopics"),
        user_level=commonest("user_level", reversed),  # in a tie, where the learner ended
        strengths=listed("strengths"),
        weaknesses=listed("weaknesses"),
        error_patterns=listed("error_patterns"),
        recommended_method=commonest("recommended_method", reversed),
        recommended_focus=commonest("recommended_focus", reversed),
        suggested_curriculum=_curriculum([report.suggested_curriculum for report in reports]),
        summary=_summary(report.summary for report in reports),
        vocabulary=[word.model_dump() for word in _vocabulary(reports)],  # type: ignore[misc]
        learning_language=commonest("learning_language"),
    )


def _sameness(phrase: str) -> str:
    """Symbols inside a phrase stay: "C++" is not "C#", nor "x < 0" "x > 0"."""
    return fold(phrase).strip(" .,;:!?¿¡-•*\"'“”«»„")


def ranked(lists: Iterable[Iterable[str]], key: Callable[[str], str] = _sameness) -> list[str]:
    """Each phrase once, as first written; those that more lists hold come first."""
    spelling: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for phrases in lists:
        keys = {key(phrase): spelling.setdefault(key(phrase), phrase) for phrase in phrases}
        counts.update(filter(None, keys))
    return [spelling[same] for same, _count in counts.most_common()]


def _curriculum(lists: list[list[str]]) -> list[str]:
    """Frequency chooses the lessons, but they keep the order in which they build on each other."""
    chosen = set(ranked(lists)[:MAX_LESSONS])
    in_order = ranked([[lesson for lessons in lists for lesson in lessons]])
    return [lesson for lesson in in_order if lesson in chosen]


def _summary(summaries: Iterable[str]) -> str:
    distinct = ranked([summaries])
    if len(distinct) > MAX_SUMMARIES:  # from the start of the chat to its end
        step = (len(distinct) - 1) / (MAX_SUMMARIES - 1)
        distinct = [distinct[round(number * step)] for number in range(MAX_SUMMARIES)]
    return " ".join(distinct)


def _vocabulary(reports: Sequence[Findings]) -> list[Word]:
    """Accents tell words apart here ("papa", "papá"). A later entry fills an earlier one's gaps."""
    in_german = any(report.learning_language == "de" for report in reports)
    key: Callable[[str], str] = str if in_german else str.lower  # "Morgen" is not "morgen"
    entries: dict[str, Word] = {}
    for word in (word for report in reports for word in report.vocabulary):
        first = entries.setdefault(key(word.word), word.model_copy())
        first.translation = first.translation or word.translation
        first.example = first.example or word.example
        first.phonetic = first.phonetic or word.phonetic
        first.tags = ranked([[*first.tags, *word.tags]])[:MAX_ITEMS]
    words = ranked(([word.word for word in report.vocabulary] for report in reports), key)
    return [entries[key(word)] for word in words[:MAX_WORDS]]
