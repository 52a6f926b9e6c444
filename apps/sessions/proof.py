"""Where exact arithmetic shows that an answer is wrong, the evaluator cannot pass it."""

import re
from dataclasses import replace

from django.utils import translation
from django.utils.translation import gettext as _

from apps.grading.equivalence.compare import compare
from apps.grading.equivalence.question import Question
from apps.grading.equivalence.relation import Relation
from apps.materials.citations import without_marks
from apps.providers.types import Route
from apps.sessions.prompting import Lesson
from apps.sessions.verdict import Verdict

_EMPHASIS = re.compile(r"(?<![\w)*])(\*\*|\*|__|`)(?=\S)(.+?)(?<=\S)\1(?![\w(*])")
_AFTER_THE_QUESTION = re.compile(r"(?<=\?)\W+$")
_NUMBERED_OPTION = re.compile(r"(?:^|\s)\(?([1-9])[.)]\s")
# Subjects in which 1 + 1 need not be 2, nor 7 / 2 be 3.5.
_OTHER_ARITHMETIC = re.compile(
    r"bin[aä]r|\bbas(e|is)[ -]?\d|hexa|octal|oktal|dualsys|\bmod(ul|\b)|módulo|bool|clock|reloj"
    r"|\bround|redonde|\brunde[nt]?\b|gerundet|significan|signifikant|remainder|residuo|\brest[o]?\b"
    r"|estimat|\bestima|schätz|überschlag|python|java|program|\bc\+\+|\bsql\b"
    r"|guess|approx|aprox|roughly|adivina|ungefähr",
    re.IGNORECASE,
)
# The question itself asks for the value in another measure, as 50 for 1/4 + 1/4.
_OTHER_MEASURE = re.compile(
    r"percent|porcent|por ciento|prozent|\bcent(s|avos|imos)?\b|whole number|integer|entero|ganze",
    re.IGNORECASE,
)


def checked(verdict: Verdict | None, lesson: Lesson, judge: Route) -> Verdict | None:
    """The verdict, unless it would move on a learner whose answer is provably wrong.

    None, an answer with no verdict in it, would also move them on. It may load Pint.
    """
    if verdict and not verdict.advance:
        return verdict
    expected = verdict.expected if verdict and not judge.is_tiny else ""
    if not is_refuted(lesson, expected):
        return verdict
    with translation.override(lesson.lang):
        reason = _("That is not the right result yet. Check your working and try again.")
    return replace(
        verdict or Verdict(advance=False, confidence=1.0, aided=False),
        advance=False,
        confidence=1.0,
        reason=reason,
        suggested_step=lesson.step,
    )


def is_refuted(lesson: Lesson, expected: str) -> bool:
    """Whether the learner's whole message is mathematics that differs from the answer."""
    *earlier, message = lesson.history
    asked = earlier[-1].content if earlier and earlier[-1].role == "assistant" else ""
    asked = _AFTER_THE_QUESTION.sub("", _EMPHASIS.sub(r"\2", without_marks(asked)))
    answer = message.content.strip()
    if asked.count("?") > 1 or answer in _NUMBERED_OPTION.findall(asked):
        return False
    # The sum itself comes first, so that a model's slip in `expected` blocks no right answer.
    truths = _values_of_sum(lesson, asked) or [expected]
    relations = (compare(asked, truth, answer, lesson.lang, any_notation=True) for truth in truths)
    return all(relation == Relation.DIFFERENT for relation in relations)


def _values_of_sum(lesson: Lesson, asked: str) -> list[str]:
    """One for each way to read a decimal mark."""
    subject = [str(lesson.context.get(name, "")) for name in ("topic", "subtopic")]
    if _OTHER_ARITHMETIC.search(" ".join([*subject, asked])) or _OTHER_MEASURE.search(asked):
        return []
    values = [Question.read(asked).sum_asked(mark) for mark in ".,"]
    return [] if None in values else [str(value) for value in values]
