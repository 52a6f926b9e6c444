from datetime import date, time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.invitations.claims.checking import backed_by, suspects_in, with_placeholders
from apps.invitations.voice import _voice

FACTS = {"date": date(2027, 6, 12), "time_1": time(17), "time_2": time(14)}
SUSPECT = """el 14 de febrero|el catorce de febrero|on March 3rd|am 3. Mai|el 14/02|2027-02-14
14.02.2027|este viernes|en diciembre|desde 2019|a las 19:30|7 pm|a las siete de la noche|um 19 Uhr
at six o'clock|um halb acht|hasta la medianoche|20 hrs|a las 8 en el salón|$500|50 €|un 15%|19h30
quinientos pesos|fifty dollars|llama al 55 1234 5678|５５１２３４５６７８|www.fiesta.mx|bit.ly/abc
Music starts at nine|a las siete empezamos|gegen acht|von 18 bis 22|ana@example.com|CHF 50"""
ORDINARY = """Mis 15 años, mis XV|Gracias a las dos familias|El {date} a las {time_1}|Mil gracias
Abril y Julio se casan|Una de las mejores noches|You may bring a smile|Wir geben acht
We fell in love at once.|niños de 3 a 10 años|Con el Sr. y la Sra. Mora|bis zum 18. Geburtstag"""


def cases(text):
    return text.replace("\n", "|").split("|")


@pytest.mark.parametrize("text", cases(SUSPECT))
def test_a_fact_that_the_host_did_not_give_is_suspect(text):
    assert suspects_in(text, backed_by(["Los XV de Sofía, para 80 invitados"]))


@pytest.mark.parametrize("text", cases(ORDINARY))
def test_ordinary_words_are_not(text):
    assert suspects_in(text, backed_by([])) == []


@pytest.mark.parametrize(
    ("host", "model", "is_same"),
    [
        ("misa a las 5 pm", "a las 17:00", True),
        ("misa a las 5", "a las cinco de la tarde", True),
        ("el 14/02/2027", "el 14 de febrero de 2027", True),
        ("Antwort bis 15.6.", "bis zum 15. Juni", True),
        ("cuesta $1,500.00", "mil quinientos pesos", True),
        ("um 19:45", "Viertel vor acht", True),
        ("met March 2019", "We met in March", True),
        ("we meet Tuesdays", "every Tuesday", True),
        ("6-10pm", "at six, until 10 pm", True),
        ("tel. +52 55 1234 5678", "(55) 1234-5678", True),
        ("https://www.example.com/mesa", "Visita example.com/mesa.", True),
        ("a las 5 pm", "a las 5 am", False),
        ("at 7 pm", "at seven thirty", False),
        ("el 14 de febrero", "el 14 de marzo", False),
        ("200 invitados", "$200", False),
        ("500 pesos", "500 dólares", False),
        ("$12.50", "$1250", False),
    ],
)
def test_the_hosts_own_fact_may_be_spelled_another_way(host, model, is_same):
    assert (suspects_in(model, backed_by([host])) == []) == is_same


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("El sábado 12 de junio de 2027 a las 5 pm.", "El {date} a las {time_1}."),
        ("On Saturday, June 12, 2027, at 14:00", "On {date}, at {time_2}"),
        ("Nos vemos a las cinco de la tarde", "Nos vemos a las {time_1}"),
        ("El 12 de junio de 2015, a las 9 pm", None),
        ("Hasta las dos.", None),
        ("Gracias a las dos que me criaron", None),
    ],
)
def test_the_events_own_dates_and_times_become_placeholders(written, expected):
    assert with_placeholders(written, FACTS) == (expected or written)


@pytest.mark.parametrize("language", ["es", "en", "de"])
def test_the_built_in_wording_states_no_fact_and_is_complete(language):
    for occasion in ("wedding", "xv", "baptism", "birthday", "graduation", "study_group", "other"):
        voice, spanish = _voice(language, occasion, True), _voice("es", occasion, False)
        assert (voice.texts.keys(), voice.words.keys()) == (
            spanish.texts.keys(),
            spanish.words.keys(),
        )
        assert not suspects_in(" ".join(voice.texts.values()), backed_by([]))


PIECES = ["a las ", "12", "5", ":30", " pm", " de junio", "$", "/", ".", " ", "İ", "½", "٣", "mil "]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join))
def test_nothing_in_the_hosts_own_text_is_suspects_in(text):
    assert suspects_in(text, backed_by([text])) == []
    assert isinstance(with_placeholders(text, FACTS), str)
