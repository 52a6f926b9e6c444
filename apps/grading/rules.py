"""The verdicts that need no model. Where a fair teacher could disagree, there is none."""

import re
from dataclasses import replace

from django.utils.translation import gettext as _

from apps.grading import spelling
from apps.grading.equivalence.compare import compare
from apps.grading.equivalence.notation import plain, without_latex
from apps.grading.equivalence.relation import Relation
from apps.grading.markup import without_markup
from apps.grading.spelling import compact, tidy
from apps.grading.types import Decider, Grade, Typed, Verdict


def by_rules(typed: Typed) -> Grade | None:
    if not plain(typed.answer):
        return _grade(Verdict.WRONG, _("You gave no answer."))
    shown = without_markup(typed.expected)
    if plain(typed.answer) in map(plain, (typed.expected, shown, without_latex(typed.expected))):
        return _grade(Verdict.CORRECT, _("That is right."))
    return _by_comparison(replace(typed, expected=shown))


def _by_comparison(typed: Typed) -> Grade | None:
    repeats = _key(typed.answer) == _key(typed.question)
    if repeats and not _is_among(typed.answer, typed.expected):  # "hotel" may be "el hotel"
        return _grade(Verdict.WRONG, _("That repeats the question instead of answering it."))
    match _relation(typed):
        case Relation.SAME:
            return _grade(Verdict.CORRECT, _("That is right: it equals the expected answer."))
        case Relation.DIFFERENT:
            words = _("That is not equal to the expected answer, %(expected)s.")
            return _grade(Verdict.WRONG, words % {"expected": typed.expected.strip()})
        case None:
            return _as_text(typed)
    if compact(plain(typed.answer).rstrip(".")) == compact(plain(typed.expected).rstrip(".")):
        return _grade(Verdict.CORRECT, _("That is right."))
    return None


def relation_of(typed: Typed) -> Relation | None:
    """What arithmetic finds, or None unless both answers are mathematics."""
    return _relation(replace(typed, expected=without_markup(typed.expected)))


def _relation(typed: Typed) -> Relation | None:
    """In a language subject, "21" is no answer for "veintiuno", and "y/o" is no quotient."""
    has_words = any(map(str.isalpha, typed.expected + typed.answer))
    if typed.subject_is_language and has_words:
        return None
    return compare(typed.question, typed.expected, typed.answer, typed.lang)


def _as_text(typed: Typed) -> Grade | None:
    expected, answer = _key(typed.expected), _key(typed.answer)
    if expected == answer or tidy(typed.answer) == tidy(typed.expected).upper():
        if spelling.writing_is_the_point(typed.question, typed.expected, typed.answer):
            return None
        if typed.subject_is_language and _is_to_be_rewritten(typed):
            return None
        return _grade(Verdict.CORRECT, _("That is right."))
    if typed.subject_is_language:
        return _by_accents(typed) if spelling.same_but_for_accents(expected, answer) else None
    pairs = (
        (expected, answer),
        (_key(spelling.without_article(tidy(typed.expected), typed.lang)), answer),
        (expected, _key(spelling.without_article(tidy(typed.answer), typed.lang))),
    )
    if any(spelling.same_but_for_accents(*pair) for pair in pairs):
        words = _("That is right. It is written “%(expected)s”.")
        return _grade(Verdict.CORRECT, words % {"expected": tidy(typed.expected)})
    return None


def _is_to_be_rewritten(typed: Typed) -> bool:
    """The question holds the sentence, but for its capitals or punctuation."""
    expected = plain(typed.expected).rstrip(".")
    is_given = " " in expected and _key(expected) in _key(typed.question)
    is_mended = expected == plain(typed.answer).rstrip(".")
    return is_given and not is_mended and expected not in plain(typed.question)


def _by_accents(typed: Typed) -> Grade:
    expected = {"expected": tidy(typed.expected)}
    if spelling.accent_changes_the_word(_key(typed.expected), _key(typed.answer)):
        words = _("It is “%(expected)s”. An accent or mark like this can change the meaning.")
        return _grade(Verdict.WRONG, words % expected)
    return _grade(Verdict.ALMOST, _("Almost. Mind the spelling: “%(expected)s”.") % expected)


def _is_among(answer: str, expected: str) -> bool:
    words = {*map(_key, re.split(r"[\s,;/()]+", expected)), _key(expected)}
    return _key(answer) in words


def _key(text: str) -> str:
    return compact(tidy(text)).lower()


def _grade(verdict: Verdict, feedback: str) -> Grade:
    return Grade(verdict, Decider.RULES, feedback)
