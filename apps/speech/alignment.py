"""Which words of a phrase the recogniser heard."""

import re
import unicodedata
from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import StrEnum
from functools import lru_cache
from itertools import groupby, product

from apps.core.text import strip_accents
from apps.grading.equivalence.notation import plain
from apps.speech.numerals import NUMERAL, SIGN, Reading, readings_of

_STRESS_MARKS = re.compile("[\u0300-\u0302]")

PASS_MARK = 0.7
MIN_LIKENESS = 0.6
MIN_LIKENESS_OF_RUN = 0.9
NEAR_CREDIT = 0.69  # below the pass mark, so that near misses alone never pass
EXTRA_WEIGHT = 0.5
MAX_HEARD = 120
MAX_WORDS_OF_NUMBER = 14

_UNSPACED = re.compile("([\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff][\u0e31\u0e34-\u0e4e]*)")
_SOUNDS = re.compile(r"sch|ch|sh|th|ph|ll|rr|qu|ng|e[aeiu]|a[iu]|o[ou]|ie|äu|.")
# Spellings that sound alike, between which a recogniser can only guess.
_ALIKE = {
    "es": ((r"(?<!c)h", ""), ("v", "b"), ("ll", "y"), (r"z|c(?=[ei])", "s")),
    "de": (("ph", "f"), (r"([^\W\d])\1", r"\1")),
}
# How many words of the phrase and of the transcript are paired: "ice cream", "icecream".
_SPANS = ((1, 1), (1, 0), (0, 1), (2, 1), (1, 2), (3, 1), (1, 3))


class Status(StrEnum):
    HEARD = "heard"
    NEAR = "near"
    MISSED = "missed"
    EXTRA = "extra"


@dataclass(frozen=True)
class Word:
    word: str  # empty for an extra one
    heard: str
    status: Status
    credit: float = 0

    @property
    def weight(self) -> float:
        """Long words carry more of the meaning than articles do."""
        return len(self.word) or EXTRA_WEIGHT * len(self.heard)


def words_of(text: str) -> list[str]:
    pieces = re.split(
        rf"(?<![^\W_])({NUMERAL.pattern})(?![^\W_])", _UNSPACED.sub(r" \1 ", plain(text))
    )
    return [
        word for at, piece in enumerate(pieces) for word in ([piece] if at % 2 else _split(piece))
    ]


def _split(text: str) -> list[str]:
    runs = groupby(text, lambda sign: unicodedata.category(sign)[0] in "LMN" or sign == "'")
    found = ("".join(run).strip("'") for is_word, run in runs if is_word)
    return [word for word in found if word]


def align(phrase: str, transcript: str, lang: str) -> list[Word]:
    """The pairing of words, in their order, that earns the phrase the most credit."""
    said, heard = words_of(phrase), words_of(transcript)[:MAX_HEARD]
    keys = _keys(said, lang), _keys(heard, lang)
    best: dict[tuple[int, int], tuple[float, list[Word]]] = {(0, 0): (0, [])}
    for i, j in product(range(len(said) + 1), range(len(heard) + 1)):
        earned, words = best.pop((i, j))
        numbers = _same_numbers(said[i:], heard[j:], lang)
        for a, b in (*_SPANS, *sorted(numbers)):
            if i + a > len(said) or j + b > len(heard):
                continue
            meant, got = ("#", "#") if (a, b) in numbers else (keys[0][i, a], keys[1][j, b])
            if a + b > 2 and _likeness(meant, got) < MIN_LIKENESS_OF_RUN:
                continue
            word = _paired(" ".join(said[i : i + a]), " ".join(heard[j : j + b]), meant, got)
            # The small amount only settles which missed word a stray one is shown under.
            shared = len(set(meant) & set(got)) + bool(a and b)
            total = earned + word.credit * word.weight + shared / 1000
            if total > best.get((i + a, j + b), (-1,))[0]:
                best[i + a, j + b] = total, [*words, word]
    return words


def score_of(words: list[Word]) -> float:
    whole = sum(word.weight for word in words)
    whole += sum(max(len(w.heard) - len(w.word), 0) * EXTRA_WEIGHT for w in words if _is_swap(w))
    return round(sum(word.credit * word.weight for word in words) / whole, 2) if whole else 0


def missed_sounds(words: list[Word]) -> list[str]:
    """As they are spelt: the letters lost from a near miss, and any word that was lost whole."""
    missed = []
    for word in words:
        if word.status == Status.MISSED:
            missed.append(word.word.lower())
        elif word.status == Status.NEAR:
            meant, got = (_SOUNDS.findall(_bare(text)) for text in (word.word, word.heard))
            changes = SequenceMatcher(None, meant, got).get_opcodes()
            lost = ["".join(meant[a:b]) for kind, a, b, *_ in changes if kind != "equal" and b > a]
            missed += lost or [word.word.lower()]
    return list(dict.fromkeys(missed))


def _same_numbers(said: list[str], heard: list[str], lang: str) -> set[tuple[int, int]]:
    """The spans at the start of both that are one number, in digits on at least one side."""
    if not said or not heard:
        return set()
    spans = {(count, 1) for count in _words_spoken_for(heard[0], said, lang)}
    spans |= {(1, count) for count in _words_spoken_for(said[0], heard, lang)}
    if set(_keyed_readings(said[0], lang)) & set(_keyed_readings(heard[0], lang)):
        spans.add((1, 1))  # 3:30 and 3.30
    return spans


def _words_spoken_for(numeral: str, words: list[str], lang: str) -> set[int]:
    """How many of the first words may be the numeral, read aloud."""
    counts = set()
    for reading in _keyed_readings(numeral, lang):
        ends = {0}
        for forms in reading:
            if forms is SIGN:
                ends |= {end + 1 for end in ends if end < len(words)}
                continue
            ends = {
                end
                for start in ends
                for end in range(start + 1, min(start + MAX_WORDS_OF_NUMBER, len(words)) + 1)
                if _key("".join(words[start:end]), lang) in forms
            }
        counts |= ends
    return counts


@lru_cache(maxsize=1024)
def _keyed_readings(word: str, lang: str) -> list[Reading]:
    return [
        tuple(
            forms and frozenset(_key("".join(_split(plain(form))), lang) for form in forms)
            for forms in reading
        )
        for reading in readings_of(word, lang)
    ]


def _is_swap(word: Word) -> bool:
    return word.status == Status.MISSED and bool(word.heard)


def _paired(word: str, heard: str, meant: str, got: str) -> Word:
    if not word or not heard:
        return Word(word, heard, Status.MISSED if word else Status.EXTRA)
    if meant == got:
        return Word(word, heard, Status.HEARD, 1)
    likeness = _likeness(meant, got)
    if likeness < MIN_LIKENESS:
        return Word(word, heard, Status.MISSED)
    return Word(word, heard, Status.NEAR, NEAR_CREDIT * likeness)


def _likeness(meant: str, got: str) -> float:
    if any(map(str.isdigit, meant + got)):
        return meant == got
    return SequenceMatcher(None, meant, got).ratio() if set(meant) & set(got) else 0


def _keys(words: list[str], lang: str) -> dict[tuple[int, int], str]:
    spans = product(range(len(words) + 1), range(4))
    return {(at, count): _key(" ".join(words[at : at + count]), lang) for at, count in spans}


@lru_cache(maxsize=4096)
def _key(text: str, lang: str) -> str:
    text = re.sub("[ ']", "", _bare(text))
    for spelling, sound in _ALIKE.get(lang, ()):
        text = re.sub(spelling, sound, text)
    return text


def _bare(text: str) -> str:
    """Without the accents that mark stress. Ñ and umlauts are sounds of their own."""
    return unicodedata.normalize("NFC", strip_accents(text.casefold(), _STRESS_MARKS))
