from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.invitations.claims.checking import backed_by, invented, tied_to
from apps.invitations.voice import _voice

START = datetime(2027, 6, 12, 17)  # noqa: DTZ001


@pytest.mark.parametrize(
    "text",
    [
        "el 14 de febrero",
        "el catorce de febrero",
        "on March 3rd",
        "am 3. Mai",
        "el 14/02",
        "2027-02-14",
        "14.02.2027",
        "este viernes",
        "nos vemos en diciembre",
        "desde 2019",
        "a las 19:30",
        "7 pm",
        "7 p.m.",
        "a las siete de la noche",
        "a las ocho.",
        "um 19 Uhr",
        "at six o'clock",
        "um halb acht",
        "hasta la medianoche",
        "20 hrs",
        "a las 8 en el salón",
        "$500",
        "$ 20",
        "50 €",
        "quinientos pesos",
        "dos mil pesos",
        "un 15%",
        "fifty dollars",
        "llama al 55 1234 5678",
        "+52 (55) 1234-5678",
        "555-0143",
        "５５１２３４５６７８",
        "https://regalos.example/x",
        "www.fiesta.mx",
        "en liverpool.com.mx",
        "bit.ly/abc",
        "a las 7 te esperamos",
        "a las siete comienza todo",
        "a las 7 empezamos",
        "at 7 sharp",
        "um neun beginnt es",
        "half past six",
        "el día 15",
        "on the 15th.",
        "am 15.6. ab",
        "50,- €",
        "fifteen dollars",
        "fünfzehn Euro",
        "un millón de pesos",
        "el 1 de ago",
        "escribe a ana@example.com",
        "javascript:alert(1)",
        "20 bucks",
        "CHF 50",
        "Fr. 50.-",
        "fünfzig Franken",
        "dos mil varos",
        "cuesta cincuenta",
        "25 per person",
        "gegen acht",
        "um acht essen wir",
        "Viertel vor acht",
        "von 18 bis 22",
        *(
            "a las ocho los esperamos",
            "de cinco a nueve",
            "a las ocho menos cuarto",
            "ocho y media",
        ),
        "half past seven",
        "a quarter to eight",
        "seven thirty",
        "around eight",
        "8ish",
        "19h30",
        "Confirma antes del 15.",
        "reply by the 15th",
        "bis Ende Mai",
        "el 1.º de mayo",
        "The shuttle leaves at 3 from the hotel",
        "Beginn: 18.30",
        "Llega con Juan 10:30",
    ],
)
def test_a_fact_that_the_host_did_not_give_is_found(text):
    assert invented(text, backed_by(["Los XV de Sofía, para 80 invitados"]))


@pytest.mark.parametrize(
    "text",
    [
        *(
            "Mis 15 años, mis XV",
            "Gracias a las dos familias",
            "Te esperamos el {date} a las {time}",
        ),
        "Abril y Julio se casan",
        "Un mar de recuerdos",
        "Una de las mejores noches",
        "You may bring a smile",
        "At one table, all of us",
        "Wir geben acht",
        "Mil gracias",
        "We fell in love at once.",
        "Gracias a las dos que me criaron",
        "On the 15th birthday",
        "Today I am 15!",
        "At 15, Sofía shines",
        "From two families, one",
        "Juntas las dos.",
        "After ten years together",
        "Like a million bucks",
        "Brillas más que mil soles",
        "Um zwei glückliche Herzen",
        "Kapitel 3 bis 5",
        "niños de 3 a 10 años",
        "de dos en dos",
        "Con el Sr. y la Sra. Mora",
        "This may well be the best day",
        "Our second may be better",
        "Marcos 10:14",
        "Salmo 127",
        "azul medianoche",
        "Sunday best",
        "bis zum 18. Geburtstag",
    ],
)
def test_ordinary_words_are_no_facts(text):
    assert invented(text, backed_by([])) == []


@pytest.mark.parametrize(
    ("host", "model"),
    [
        ("misa a las 5 pm", "a las 17:00"),
        ("misa a las 5", "a las cinco de la tarde"),
        ("el 14/02/2027", "el 14 de febrero"),
        ("el 14/02/2027", "el 14 de febrero de 2027"),
        ("February 14th", "en febrero"),
        ("el 14 de febrero", "el día 14"),
        ("a las 7 empieza la cena", "Cenamos a las 7:00 p.m."),
        ("Antwort bis 15.6.", "bis zum 15. Juni"),
        ("cuesta $1,500.00", "mil quinientos pesos"),
        ("cooperación de 200", "$200"),
        ("CHF 25", "fünfundzwanzig Franken"),
        ("um 19:45", "Viertel vor acht"),
        ("novios desde abril de 2019", "Todo empezó en abril de 2019"),
        ("met March 2019", "We met in March"),
        ("we meet Tuesdays", "every Tuesday"),
        ("tornaboda 13 y 14 de junio", "el 13 de junio"),
        ("boletos 350 c/u", "$350 por persona"),
        ("6-10pm", "from six until 10 pm"),
        ("tel. +52 55 1234 5678", "(55) 1234-5678"),
        ("https://www.example.com/mesa", "Visita example.com/mesa."),
    ],
)
def test_the_hosts_own_fact_may_be_spelled_another_way(host, model):
    assert invented(model, backed_by([host])) == []


@pytest.mark.parametrize(
    ("host", "model"),
    [
        ("a las 5 pm", "a las 5 am"),
        ("a las 5 pm", "a las 5:30 pm"),
        ("el 14 de febrero", "el 14 de marzo"),
        ("el 13 de junio", "del 11 al 13 de junio"),
        ("200 invitados", "$200"),
        ("500 pesos", "500 dólares"),
        ("$1500", "$500"),
        ("five dollars", "twenty-five dollars"),
        ("$12.50", "$1250"),
        ("at 7 pm", "at seven thirty"),
        ("example.com/mesa", "example.com/pagar"),
    ],
)
def test_a_similar_fact_is_still_invented(host, model):
    assert invented(model, backed_by([host]))


@pytest.mark.parametrize(
    ("written", "tied"),
    [
        ("El sábado 12 de junio de 2027 a las 5 pm.", "El {date} a las {time}."),
        ("On Saturday, June 12, 2027, at 17:00", "On {date}, at {time}"),
        ("Nos vemos a las cinco de la tarde", "Nos vemos a las {time}"),
        ("El 12 de junio de 2015, a las 9 pm", "El 12 de junio de 2015, a las 9 pm"),
    ],
)
def test_the_events_own_date_and_time_become_placeholders(written, tied):
    assert tied_to(START, written) == tied


@pytest.mark.parametrize(
    ("hour", "text"),
    [(14, "Hasta las dos."), (14, "Termina a las 2."), (12, "A las 12 de la noche")],
)
def test_an_ending_is_not_taken_for_the_start(hour, text):
    assert tied_to(START.replace(hour=hour), text, given=backed_by(["Fin a las 2"])) == text


@pytest.mark.parametrize("language", ["es", "en", "de"])
def test_the_built_in_wording_states_no_fact_and_is_complete(language):
    for occasion in ("wedding", "xv", "baptism", "birthday", "graduation", "study_group", "other"):
        voice, spanish = _voice(language, occasion, True), _voice("es", occasion, False)
        assert (voice.texts.keys(), voice.words.keys()) == (
            spanish.texts.keys(),
            spanish.words.keys(),
        )
        assert not invented(" ".join(voice.texts.values()), backed_by([]))


PIECES = ["a las ", "12", "5", ":30", " pm", " de junio", "$", "/", ".", " ", "İ", "½", "٣", "mil "]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join))
def test_nothing_in_the_hosts_own_text_is_invented(text):
    assert invented(text, backed_by([text])) == []
    assert isinstance(tied_to(START, text), str)
