"""Differences of writing that are not differences of meaning. Similarity is never one of them."""

import re

from apps.core.text import strip_accents
from apps.grading.equivalence import units
from apps.grading.equivalence.notation import plain

_LOOSE_SPACE = re.compile(r" (?=[^\w ])|(?<=[^\w ]) |(?<=\d) (?=[^\W\d])|(?<=[^\W\d]) (?=\d)")
_FACTORIAL = re.compile(r"(\d|\b[a-z]|\))!$")
_LIST_COMMA = re.compile(r"(?<=\d)([.,]) (?=\d)")
_ACCENTS = re.compile("(?<=[a-zα-ω])[\u0300-\u0328]+")
_PLAIN_LETTERS = str.maketrans({"ß": "ss", "ø": "o", "ł": "l", "œ": "oe", "æ": "ae", "ı": "i"})
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_ARTICLES = {
    "en": re.compile(r"^([Tt]he|an?) "),
    "es": re.compile(r"^(el|l[ao]s?|una?) |^(El|L[ao]s?|Una?) (?![A-ZÁÉÍÓÚ])"),
    "de": re.compile(r"^([Dd](er|ie|as)|[Ee]ine?) "),
}
_ABOUT_WRITING = re.compile(
    r"capitali[sz]|capital letter|(upper|lower) ?case|punctuat|mayúscula|minúscula|puntuación"
    r"|signos de|(groß|klein)(schreib|buchstab|geschrieb)|satzzeichen|zeichensetzung"
    r"|\bma[ck]ro\b",
    re.IGNORECASE,
)
_ABOUT_SYMBOLS = re.compile(r"s[yí]mbol|f[oó]rm[ue]l|zeichen|abbrevia|abreviatura|abkürz", re.I)
_YES_OR_NO = ("no", "si", "ja")
_GENOTYPE = re.compile(r"(?:([a-z])\1){1,8}", re.IGNORECASE)
_ARGUMENT = re.compile(r"(?<= )(?:\.\.?$|-[A-Za-z]+)")  # git add ., ls -R
_FORMULA = re.compile(r"(?:[A-Z][a-z]?|[\d()+^-]){2,}")
# Symbols that are two other elements in capitals: CoCl2 is a salt, and COCl2 is phosgene.
_TWO_ELEMENTS = re.compile("B[hik]|C[fnosu]|H[fos]|In|N[bhiop]|Os|P[bou]|S[bcin]|Yb")
_RAISED_CHARGE = re.compile(r"(?<=[A-Za-z])\^(?=\d?[+-]$)")
_LIST = re.compile(r"[(\[{][^,;]+, [^,;]+|[^,;]+(?:, [^,;]+){2,}")
# Where an accent is what tells words or forms apart: habló, él, año, hacía, cómo, público, schön.
_TELLING = re.compile(
    r"ñ|[äö]|(?<!g)ü|gü(?![ei])|([áéóàèìòù]|[áé]s|rán|ía[sn]?|ú[aeo][sn]?|ío)$"
    r"|^[^aeiou]*[^\x00-\x7f][^aeiou]*$|[áéíóú][^aeiou]+(i[cmnt]|ul)[oa]$"
    r"|^(cómo|dónde|adónde|cuándo|cuánt|cuál|quién|aún|sólo|ést|número|sábana)"
)
# Everyday words of those shapes that have no twin without the accent.
_TWINLESS = re.compile(
    r"(café|sofá|día|tí[ao]|frío|policía|quizá|película|música)s?|a(cá|llá|demás)|jamás|(de|a)trás"
    r"|después|todavía|francés|mädchen"
)
_SHARP_TWINS = [{word, word.replace("ß", "ss")} for word in ("maße", "maßen", "buße", "floß")]


def tidy(text: str) -> str:
    """Without the quotes and punctuation around it."""
    text = plain(text)
    bare = text.lstrip("¿¡ ").rstrip(".!?,;:。 ")
    if len(bare) > 2 and bare[0] == bare[-1] and bare[0] in "\"'":
        bare = bare[1:-1].lstrip("¿¡ ").rstrip(".!? ")
    return bare or text


def compact(text: str) -> str:
    """Without the spaces that separate no two words or numbers. `1, 5` is not `1,5`."""
    if not _LIST.fullmatch(text):  # in `(2, 3)` and `2, 3, 5`, no comma can be a decimal mark
        text = _LIST_COMMA.sub(r"\1\1", text)
    return _LOOSE_SPACE.sub("", _RAISED_CHARGE.sub("", text))


def without_article(text: str, lang: str) -> str:
    return _ARTICLES[lang].sub("", text) if lang in _ARTICLES else text


def same_but_for_accents(expected: str, answer: str) -> bool:
    """Also ss for ß and ue for ü. Both texts are in lower case."""
    return _unaccented(expected) == _unaccented(answer) or (
        _unaccented(expected.translate(_UMLAUTS)) == _unaccented(answer.translate(_UMLAUTS))
    )


def accent_changes_the_word(expected: str, answer: str) -> bool:
    """A guess from the spelling, with no dictionary: it only chooses between wrong and almost."""
    pairs = list(zip(re.findall(r"\w+", expected), re.findall(r"\w+", answer), strict=False))
    return any({*pair} in _SHARP_TWINS for pair in pairs) or any(
        _TELLING.search(meant) or _TELLING.search(typed)
        for meant, typed in pairs
        if typed not in (meant, meant.translate(_UMLAUTS).replace("ß", "ss"))
        and not _TWINLESS.fullmatch(meant)
    )


def writing_is_the_point(question: str, expected: str, answer: str) -> bool:
    """Whether capitals or punctuation may be what is asked: CO and Co, Aa and AA, n and n!."""
    meant, typed = tidy(expected), tidy(answer)
    if _ABOUT_WRITING.search(question) or (_FACTORIAL.search(expected) and "!" not in answer):
        return True
    arguments = _ARGUMENT.findall(plain(expected))
    if arguments and arguments != _ARGUMENT.findall(plain(answer)):
        return True
    return meant != typed and _case_is_the_point(question, meant, typed)


def _case_is_the_point(question: str, meant: str, typed: str) -> bool:
    if _GENOTYPE.fullmatch(meant) or meant in ("Sie", "Ihnen", "Ihr"):
        return True
    if _are_other_compounds(meant, typed):
        return True
    if len(meant) > 6:
        return False
    unit = units.readings(meant) if meant.isalpha() and len(meant) > 1 else []
    if unit and units.readings(typed) != unit:
        return True
    if len(meant) > 2 or (len(meant) == 2 and typed.islower()):
        return False
    is_element = re.fullmatch("[A-Z][A-Za-z]", meant) and meant.lower() not in _YES_OR_NO
    return bool(is_element or _ABOUT_SYMBOLS.search(question))


def _are_other_compounds(one: str, other: str) -> bool:
    are_formulas = _FORMULA.fullmatch(one) and _FORMULA.fullmatch(other)
    return bool(are_formulas) and _TWO_ELEMENTS.findall(one) != _TWO_ELEMENTS.findall(other)


def _unaccented(text: str) -> str:
    return strip_accents(text.translate(_PLAIN_LETTERS), _ACCENTS)
