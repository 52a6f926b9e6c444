"""Small numbers, months and weekdays as people write them in Spanish, English and German."""

import unicodedata


def fold(text: str) -> str:
    """Lower case, no accents, plain digits and spaces; each character stays where it was."""
    return "".join(unicodedata.normalize("NFKD", letter)[0].lower()[0] for letter in text)


def _numbered(*languages: str) -> dict[str, int]:
    return {
        word.replace("_", " "): number
        for words in languages
        for number, spellings in enumerate(words.split(), 1)
        for word in spellings.split("/")
    }


NUMBERS = _numbered(
    """uno/una dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince
    dieciseis diecisiete dieciocho diecinueve veinte veintiuno veintidos veintitres veinticuatro
    veinticinco veintiseis veintisiete veintiocho veintinueve treinta treinta_y_uno""",
    "one two three four five six seven eight nine ten eleven twelve",
    "eins/ein zwei drei vier funf sechs sieben acht neun zehn elf zwolf",
)
ORDINALS = _numbered(
    "primero",
    """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
    fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth twenty-first
    twenty-second twenty-third twenty-fourth twenty-fifth twenty-sixth twenty-seventh
    twenty-eighth twenty-ninth thirtieth thirty-first""",
    """ersten zweiten dritten vierten funften sechsten siebten achten neunten zehnten elften
    zwolften dreizehnten vierzehnten funfzehnten sechzehnten siebzehnten achtzehnten neunzehnten
    zwanzigsten einundzwanzigsten zweiundzwanzigsten dreiundzwanzigsten vierundzwanzigsten
    funfundzwanzigsten sechsundzwanzigsten siebenundzwanzigsten achtundzwanzigsten
    neunundzwanzigsten dreißigsten einunddreißigsten""",
)
MONTHS = _numbered(
    """enero/ene febrero marzo abril/abr mayo junio julio agosto/ago septiembre/setiembre
    octubre noviembre diciembre/dic""",
    """january/jan february/feb march/mar april/apr may june/jun july/jul august/aug
    september/sep/sept october/oct november/nov december/dec""",
    "januar februar marz april mai juni juli august september oktober/okt november dezember/dez",
)
WEEKDAYS = _numbered(
    "lunes martes miercoles jueves viernes sabado domingo",
    "monday tuesday wednesday thursday friday saturday sunday",
    "montag dienstag mittwoch donnerstag freitag samstag/sonnabend sonntag",
)
