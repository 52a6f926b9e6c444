"""Times of day. A bare hour is one only after a word such as "at", and if it counts nothing."""

import re

from apps.invitations.claims.patterns import NO_NOUN, TAKEN, Match, Pattern, Readings
from apps.invitations.numerals import NUMBERS, SPELLED, any_of, value_of

_FRACTIONS = {"media": 30, "half": 30, "cuarto": 15, "quarter": 15, "viertel": 15}
_TOWARDS = {"halb": 30, "dreiviertel": 15}  # "halb acht" is 7:30
_NUMBER = rf"(?:\d\d?(?!\d)|{any_of(word for word, n in NUMBERS.items() if n <= 24)}\b)"
_MINUTES = (
    r"(?:media|half|cuarto|(?:a )?quarter|viertel|cinco|diez|quince|veinte|veinticinco|treinta"
    r"|five|ten|twenty|twenty-five|funf|zehn|zwanzig|[1-5][05])\b"
)
_BEFORE = (
    rf"(?P<early>{_MINUTES})(?: minut\w+)? (?P<way>past|after|nach|to|vor|para las?) "
    r"|(?P<towards>halb|dreiviertel) |(?P<british>half) (?!one)"
)
_AFTER = (
    r"[:.h](?P<minute>\d\d)(?!\d)"
    rf"| (?P<link>y|con|menos) (?P<late>{_MINUTES})"
    r"|[ -](?P<spoken>fifteen|thirty|forty[ -]five)\b"
)
_HOUR = rf"(?P<hour>{_NUMBER})(?:{_AFTER})?"
_CLOCK = rf"(?:{_BEFORE})?{_HOUR}"
_HALF = (
    r"[ap]\. ?m\.|[ap] ?m\b|(?<=\d)p\b|de la (?:tarde|noche|manana|madrugada)|(?:horas )?en punto"
    r"|(?:o['’ ]?clock )?(?:in the (?:morning|afternoon|evening)|at night)|o['’ ]?clock"
    r"|this (?:morning|afternoon|evening)"
    r"|(?:uhr )?(?:morgens|nachmittags|abends)\b|uhr\b|hrs?\b|hs?\b|(?<=:\d\d )horas"
)
_NOT_ONE = r"(?!(?:one|eins?|un[oa]|once)\b)"
_NOT_A_COUPLE = rf"{_NOT_ONE}(?!(?:two|zwei|dos)\b)"
_ENGLISH = r"(?!1[3-9]|2\d|\w+teen|twenty\b(?! \w+ \w)|once)"  # "at 15" is an age
_AND = r"(?: ?[-–] ?| (?:to|till?|until|and|a|a las?|y las?|bis|und) )"
_FROM = r"\b(?:from|between|de|von|zwischen) "
# Nor is it the start of "from 3 to 10 years", or an age: "at five, she danced".
_ENDS = rf"{NO_NOUN}(?!{_AND}(?:\d|{_NUMBER})|,? (?:she|he|i|you were)\b)"
_SPANISH_VERB = r"(?= (?!que\b)\w*(?:[^s\W]|mos|[dae]ras)\b(?<!eras))"  # a plural would end in s
_GERMAN_VERB = r"(?= (?:\w+t|\w+ (?:wir|es|ihr|sie|euch|uns|sich|alle))\b)"


def _minutes(words: str) -> int:
    return _FRACTIONS.get(words.removeprefix("a ")) or value_of(words)


def _past_the_hour(parts: dict[str, str]) -> int:
    if "early" in parts:
        return _minutes(parts["early"]) * (1 if parts["way"] in ("past", "after", "nach") else -1)
    if "late" in parts:
        return _minutes(parts["late"]) * (-1 if parts["link"] == "menos" else 1)
    if "towards" in parts:
        return -_TOWARDS[parts["towards"]]
    return _minutes(parts.get("british") or parts.get("spoken") or parts.get("minute", "0"))


def _time(match: Match) -> Readings:
    parts = {name: found for name, found in match.groupdict().items() if found}
    hour, minutes, half = value_of(parts["hour"]), _past_the_hour(parts), parts.get("half", "")
    minutes += value_of(parts.get("after_uhr", "0"))
    if hour > 24 or minutes > 59:
        return set()
    if re.search(r"^p|tarde|noche|afternoon|evening|night|abends|nachmittags", half):
        hours = {0} if hour == 12 and re.search("noche|night|abends", half) else {hour % 12 + 12}
    elif re.search(r"^a\.? ?m|manana|madrugada|morning|morgens", half):
        hours = {hour % 12}
    else:
        hours = {hour} if hour > 12 or parts["hour"][0] == "0" else {hour, hour + 12}
    return {("time", *divmod((option * 60 + minutes) % (24 * 60), 60)) for option in hours}


def _after(cue: str, then: str) -> Pattern:
    return rf"\b(?:{cue})(?P<it>{_CLOCK})(?:{then})", _time


_RANGE_END = rf"{_NOT_ONE}{_NUMBER}(?:[:.]\d\d)?"
# No phone number is mistaken for these.
CERTAIN: list[Pattern] = [
    (rf"\b{_CLOCK}(?=(?: ?[-–] ?| (?:to|bis|a) ){_RANGE_END}\s?(?:{_HALF}))", _time),
    (rf"\b{_HOUR} uhr (?P<after_uhr>[0-5]\d\b|{SPELLED}){NO_NOUN}", _time),
    (rf"\b{_CLOCK}\s?(?P<half>{_HALF})", _time),
    (rf"\b(?=\d\d?[:h]\d\d){_HOUR}", _time),
]
LIKELY: list[Pattern] = [
    (
        rf"\b(?=half past|(?:a )?quarter |viertel |dreiviertel |cuarto para )(?:{_BEFORE}){_HOUR}",
        _time,
    ),
    (rf"\b(?=hal[bf] |\S+ (?:minut\w+ )?(?:past|nach|vor) |twenty\S* to ){_CLOCK}{NO_NOUN}", _time),
    (rf"\b(?P<hour>{_NUMBER})(?!\.)(?:{_AFTER})(?<=media|uarto|hirty|-five){NO_NOUN}", _time),
    (rf"\b(?P<hour>\d\d?|{any_of(NUMBERS)})-?ish\b", _time),
    (rf"{_FROM}{_NOT_ONE}(?P<it>{_HOUR})(?={_AND}(?:{TAKEN}|{_RANGE_END}{NO_NOUN}))", _time),
    _after(rf"{_FROM}{TAKEN}+{_AND}", _ENDS),
    _after(
        r"(?<!gracias )(?<!abrazo )"
        r"(?:a|desde|hasta|hacia|son|(?:partir|eso|antes|despues) de) las? "
        r"(?!una (?:y a|vez)\b)",
        f"{NO_NOUN}|{_SPANISH_VERB}",
    ),
    _after(rf"las {_NOT_A_COUPLE}(?!tres\b)|(?:las|tipo) (?=\d)", NO_NOUN),
    _after(rf"(?:at|until|till?) {_ENGLISH}(?!one with)", _ENDS),
    _after(rf"(?:around|about|by|from|before|after) {_ENGLISH}{_NOT_A_COUPLE}", _ENDS),
    _after(
        r"(?:(?<!geht )(?<!wachst )um|gegen|ab|(?<!\d )bis|punkt|kurz (?:vor|nach)) (?!ein\b)",
        f"{_ENDS}|{_GERMAN_VERB}",
    ),
    _after(r"(?:beginn|einlass|empfang|start|inicio):? (?=\d\d?\.\d\d)", NO_NOUN),
    (r"\b(?:medio ?dia|noon|midday|mittags?)\b", lambda m: {("time", 12, 0)}),
    (r"\b(?:media ?noche|midnight|mitternacht)\b", lambda m: {("time", 0, 0)}),
]
