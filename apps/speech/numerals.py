"""The words that a numeral may stand for. A recogniser writes "half past three" as 3:30."""

import re
from functools import cache
from itertools import product

from apps.core.number_words import MAX_DIGITS, number_words, spoken_forms

# One word of a transcript: 21, 3rd, 1,500, 10 000, 3:30, 3h30, 3.30 Uhr, $5.50, 20 %.
NUMERAL = re.compile(
    r"[$€£]?(?:[0-9]{1,3}(?: [0-9]{3})+(?![0-9])|[0-9]+)(?:[.,:h][0-9]+)*"
    r"(?:[a-z]{1,3}\b|(?<=[.:][0-9]{2}) Uhr\b)?(?: ?[%$€£°])?"
)
_PARTS = re.compile(r"\D?(?P<digits>\d(?:[\d .,:h]*\d)?)(?P<suffix>[a-z]*) ?\D?")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[ .,]\d{3})+")

# Times that are not said as two numbers, by their minutes. {hour} and {next} are the hours
# before and after; {past} and {to} the minutes since the one and until the other.
_CLOCK: dict[str, dict[int | None, str]] = {
    "en": {
        0: "{hour} o'clock",
        15: "quarter past {hour}|a quarter past {hour}|quarter after {hour}",
        30: "half past {hour}",
        45: "quarter to {next}|a quarter to {next}",
        None: "{past} past {hour}|{to} to {next}|{hour} oh {past}",
    },
    "es": {
        0: "{hour} en punto",
        15: "{hour} y cuarto",
        30: "{hour} y media",
        45: "{next} menos cuarto|cuarto para las {next}",
        None: "{next} menos {to}|{to} para las {next}",
    },
    "de": {
        0: "{hour} Uhr",
        15: "Viertel nach {hour}|viertel {next}",
        30: "halb {next}",
        45: "Viertel vor {next}|dreiviertel {next}",
        None: "{past} nach {hour}|{to} vor {next}",
    },
    "fr": {
        15: "{hour} heures et quart",
        30: "{hour} heures et demie",
        45: "{next} heures moins le quart",
        None: "{next} heures moins {to}",
    },
    "it": {
        15: "{hour} e un quarto",
        30: "{hour} e mezza|{hour} e mezzo",
        45: "{next} meno un quarto",
    },
    "pt": {30: "{hour} e meia", None: "{to} para as {next}"},
    "nl": {15: "kwart over {hour}", 30: "half {next}", 45: "kwart voor {next}"},
    "sv": {15: "kvart över {hour}", 30: "halv {next}", 45: "kvart i {next}"},
}

SIGN = None  # in a reading: the word, if any, that ":", "," or "€" stands for
Reading = tuple[frozenset[str] | None, ...]  # for each part in turn, the ways to say it


def readings_of(word: str, lang: str) -> list[Reading]:
    """Empty unless the word is a numeral."""
    found = NUMERAL.fullmatch(word) and _PARTS.fullmatch(word.removesuffix(" Uhr"))
    if not found or len(word) > 2 * MAX_DIGITS:
        return []
    digits, suffix = found["digits"], found["suffix"]
    numbers = re.findall(r"\d+", digits)
    readings: list[Reading] = []
    if len(numbers) == 1 or _GROUPED.fullmatch(digits):
        forms = _forms("".join(numbers), lang)
        readings.append((forms | {form + suffix for form in forms},))  # 3rd, 3pm
    if digits.isdigit() and len(digits) in (3, 4):  # "three thirty" is also written 330
        readings.append((_forms(digits[:-2], lang), _forms(digits[-2:], lang)))
    if len(numbers) == 2:
        first, second = numbers
        readings.append((_forms(first, lang), SIGN, _forms(second, lang)))
        if times := _clock_forms(first, second, lang):
            readings.append((times,))
        if second == "00":
            readings.append((_forms(first, lang),))
    signs = 2 if "%" in word else int(suffix == "h" or any(sign in word for sign in "$€£°"))
    return [(*reading, *[SIGN] * signs) for reading in readings]  # % may be "por ciento"


def _forms(digits: str, lang: str) -> frozenset[str]:
    names = _digit_names(lang)
    one_by_one = " ".join(names.get(digit, digit) for digit in digits)
    whole = spoken_forms(int(digits), lang) if digits != "00" else ()  # 200 is not "two zero"
    return frozenset({digits, one_by_one, *whole})


@cache
def _digit_names(lang: str) -> dict[str, str]:
    return {str(value): word for word, value in number_words(lang).items() if value < 10}


def _clock_forms(hours: str, minutes: str, lang: str) -> frozenset[str]:
    hour, minute = int(hours), int(minutes)
    if hour > 24 or minute > 59 or len(minutes) != 2:
        return frozenset()
    idioms = _CLOCK.get(lang, {})
    templates = [text for key in (minute, None) if key in idioms for text in idioms[key].split("|")]
    values = {
        "hour": {hour, hour % 12 or 12},
        "next": {hour % 12 + 1},
        "past": {minute},
        "to": {60 - minute},
    }
    words = {
        name: {form for number in numbers for form in spoken_forms(number, lang)}
        for name, numbers in values.items()
    }
    return frozenset(
        "".join(pieces)
        for template in templates
        for pieces in product(*(words.get(part, [part]) for part in re.split("[{}]", template)))
    )
