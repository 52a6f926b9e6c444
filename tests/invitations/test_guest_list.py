import csv
import io
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.core.errors import AppError
from apps.invitations.guests.reading import read_guest_list
from tests.support.invitations import upload, workbook

LISTS = Path(__file__).parent / "lists"  # invented names and numbers


@pytest.fixture
def send(api, event):
    def post(content, **more):
        body = {"file": upload(content.encode() if isinstance(content, str) else content), **more}
        return api.post(f"/api/events/{event.pk}/guests/import", body, "multipart")

    return post


def read(text):
    return read_guest_list(io.BytesIO(text.encode()))


@pytest.mark.parametrize(
    "path", [*LISTS.glob("*.csv"), *LISTS.glob("*.xlsx")], ids=lambda p: p.name
)
def test_lists_as_hosts_save_them(send, event, path):
    expected = json.loads(path.with_suffix(".expected.json").read_bytes())
    response = send(path.read_bytes())
    if "error" in expected:
        assert response.status_code == 400
        assert expected["error"] in response.json()["detail"]
        return
    problems = [
        {key: p[key] for key in ("row", "name", "field")} for p in response.json()["row_problems"]
    ]
    assert (response.json()["households"], problems) == (
        expected["households"],
        expected.get("row_problems", []),
    )
    assert send(path.read_bytes()).json()["new"] == 0
    assert event.households.count() == len(expected["households"])


@pytest.mark.parametrize(
    "text",
    [
        "NOMBRE COMPLETO\tNo. de pases\nAna Ruiz\t3 pases",
        "sep=;\nInvitados de la boda\n\nMesa;Invitado;Lugares\n7;Ana Ruiz;3,0\n;Total general;3",
        "Nombre,Apellido,Adultos,Niños\nAna,Ruiz,2,1",
        "Nombre y apellido,Acompañantes\nAna Ruiz,2",
        "Familia,Invitados\n Ana  Ruiz ,tres\n,3",
        "Guests,Name\n3,Ana Ruiz",
        "Titular,Asistentes\nAna Ruiz,2 + 1 niño",
        "RSVP,Name,Party\nConfirmed,Ana Ruiz,2 adults and 1 child",
        "Pases,,Nombre\nAdultos,Niños\n2,1,Ana Ruiz",
        "Name,Plus one,Kids\nAna Ruiz,Yes,1",
        "Nombre,Pases,\n,Adultos,Niños\nAna Ruiz,2,1",
        "Nombre,Pases\nLado de la novia,\nAna Ruiz,tres personas\nSubtotal novia,3",
        "Vorname;Nachname;Anzahl\rAna;Ruiz;3",
        "Name;Vorname;Personen\nRuiz;Ana;3",
        "Vor- und Nachname;Personen\nAna Ruiz;3",
        "Graduado,Boletos\nLADO NOVIA,\nAna Ruiz,3",
        "Alumno,Invitado,Pases\nLuis,Ana Ruiz,3",
        "Nombre de las personas,Pases\nAna Ruiz,3",
        "Invitados,Nombre del acompañante,Pases\nAna Ruiz,Pedro Gil,3",
        "Guest type,Guest of,Guest,Partner name,Seats\nFriend,Bride,Ana Ruiz,Pedro Gil,3",
        "Lista de invitados,Pases\nAna Ruiz,3",
        "Lista de invitados,,Total\nFamilia,Pases\nAna Ruiz,3",
        "Party,Size\nAna Ruiz,3",
        "Nombre,Primer apellido,Segundo apellido,Pases\nAna,Ruiz,,3",
        "First name,Family name,Invited,Attending\nAna,Ruiz,3,2",
        "Nombre,Personas que asistirán,Pases\nAna Ruiz,1,3",
        "No. de pase,Nombre,Personas\n1,Ana Ruiz,3",
        "Nombre,Pases (incluye niños)\nAna Ruiz,3",
        "Nombre,¿Viene con acompañante?,Niños\nAna Ruiz,Sí,1",
        "Name,+1,Teens\nAna Ruiz,Yes,1",
        "Name;Erw.;Kinder\nAna Ruiz;2;1",
        "Name,Additional guests\nAna Ruiz,2",
    ],
)
def test_other_headings_and_spellings_give_the_same_household(text):
    assert read(text).households == [
        {"name": "Ana Ruiz", "passes": 3, "phone": None, "email": None}
    ]


@pytest.mark.parametrize(
    "row",
    [
        "Total confirmados,,2",
        "TOTAL DE LUGARES,,2",
        "Total de asistentes,,2",
        "Total,1,2",
        "Total number of guests,,2",
        "Summe Personen,,2",
        "Gesamtzahl Gäste,,2",
        ",Total:,2",
        "Pases totales,,2",
        "Gäste insgesamt,,2",
        "Total pendientes,,1",
        "Total de familias: 1,,",
        "Lugares disponibles,,15",
    ],
)
def test_a_row_of_totals_is_no_household_however_it_is_worded(row):
    found = read(f"Nombre,Tel,Pases\nTotal Fitness,,2\n{row}")
    assert [h["name"] for h in found.households] == ["Total Fitness"]


@pytest.mark.parametrize(
    "heading",
    ["Teléfono (con código de país)", "Phone with area code", "Contacto", "Número", "Tlf."],
)
def test_a_column_of_phones_is_not_dropped_for_its_heading(heading):
    found = read(f"Nombre,Pases,{heading}\nAna,2,55 1234 5678\nLuis,1,")
    assert [h["phone"] for h in found.households] == ["+525512345678", None]


@pytest.mark.parametrize(
    "text",
    [
        "Nombre,Tel,Correo\nAna,55 1234 5678 (casa) / 33 1234 5678,Ana <ana@example.com>",
        "Nombre,Lada,Tel,Correo\nAna,55,1234 5678,ana@example.com; luis@example.com",
        "Nombre,WhatsApp enviado,Tel / correo,Correo de confirmación\n"
        "Ana,Sí,5512345678,ana@example.com",
        "Nombre,Tel. casa,Celular,Contacto\nAna,3312345678,5512345678,ana@example.com",
    ],
)
def test_the_contact_is_found_among_what_else_was_typed(text):
    (ana,) = read(text).households
    assert (ana["phone"], ana["email"]) == ("+525512345678", "ana@example.com")


def test_a_row_of_totals_that_also_sums_the_phones_is_no_guest():
    text = "Nombre,Pases,Teléfono\nAna,2,5512345678\nBen,3,5512345679\nTotal,5,11024691357"
    found = read_guest_list(io.BytesIO(text.encode()))
    assert [household["name"] for household in found.households] == ["Ana", "Ben"]


def test_only_sheets_of_guests_are_read_to_their_end_and_they_share_the_limit(monkeypatch):
    monkeypatch.setattr("apps.invitations.guests.sheets.MAX_ROWS", 300)
    guests = [("Nombre", "Pases"), *((f"Familia {number}", 2) for number in range(250))]
    costs = [("Concepto", "Precio")] * 400
    found = read_guest_list(io.BytesIO(workbook(Gastos=costs, Lista=guests)))
    assert len(found.households) == 250
    with pytest.raises(AppError, match="too long"):
        read_guest_list(io.BytesIO(workbook(Novia=guests, Novio=guests)))


def test_no_guest_on_another_sheet_or_in_a_second_block_is_lost():
    sheets = {
        "Proveedores": [("Nombre", "Teléfono", "Correo"), ("DJ Max", 5512345678)],
        "Familia": [("Nombre", "Pases", None, "Nombre", "Pases"), ("Ana", 2, None, "Luis", 3)],
        "Amigos": [("Nombre", "Pases"), ("Ana", 2), ("Eva", 1)],
    }
    found = read_guest_list(io.BytesIO(workbook(**sheets)))
    assert {h["name"]: h["passes"] for h in found.households} == {"Ana": 2, "Luis": 3, "Eva": 1}
    assert [p["field"] for p in found.row_problems] == ["sheet", "sheet", "name"]


def test_the_numbers_of_the_rows_are_no_passes():
    def passes(text):
        return [household["passes"] for household in read(text).households]

    assert passes("Guest #,Name\n1,Ana\n2,Luis\n3,Eva") == [1, 1, 1]
    assert passes("Guest #,Name\n4,Ana\n2,Luis\n3,Eva") == [4, 2, 3]
    assert passes("# of guests,Name\n1,Ana\n2,Luis\n3,Eva") == [1, 2, 3]


def test_each_groups_total_is_skipped():
    found = read("Nombre,Pases\nAna,2\nLuis,3\nTotal Sofía,5\nEva,2\nLeo,2\nTotal Diego,4")
    assert [household["name"] for household in found.households] == ["Ana", "Luis", "Eva", "Leo"]


def test_whose_guest_someone_is_is_not_their_name():
    assert read("Invitado de,Familia\nNovia,Ruiz").households[0]["name"] == "Ruiz"


def test_a_name_like_a_total_is_still_a_guest():
    names = [h["name"] for h in read("Nombre,Pases\nSuma Patel,2\nTotal de pases:,2").households]
    assert names == ["Suma Patel"]
    assert read("Name,Seats\nBob and kids (3 total),3").households[0]["passes"] == 3


@pytest.mark.parametrize(
    "phone", ["5215512345678", "044 55 1234 5678", "5512345678.0", "'+525512345678"]
)
def test_old_prefixes_and_spreadsheet_habits_give_the_same_phone(phone):
    assert read(f"Nombre,Tel\nAna,{phone}").households[0]["phone"] == "+525512345678"


def test_an_unknown_heading_over_numbers_is_pointed_out():
    assert "Sillas" in read("Nombre,Sillas\nAna,3").row_problems[0]["detail"]


def test_each_doubtful_cell_is_named_with_its_row():
    found = read("Nombre,Pases,Tel,Correo\nAna,2 o 3,123,ana@\n,2,5512345678,\nLuis,900,,")
    problems = [(p["row"], p["field"]) for p in found.row_problems]
    assert problems == [(2, "passes"), (2, "phone"), (2, "email"), (3, "name"), (4, "passes")]


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (b"", "no_households"),
        (b"Nombre,Pases\n", "no_households"),
        ("Familia Ríos,4\nAna,2".encode(), "no_name_column"),
        ("Nombre\nToña".encode("cp1252"), "encoding"),
        (b"PK\x03\x04 cut off", "unreadable_list"),
        (b'Nombre,Pases\n"Ana,2\nLuis,3\n', "unreadable_list"),
        (b"Nombre\n" + b"Ana\n" * 6000, "too_many_rows"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_list_names_the_cause(send, content, code):
    assert send(content).json()["code"] == code


def test_a_preview_stores_nothing(send, event):
    assert send("Nombre\nAna", preview=True).json()["new"] == 1
    assert not event.households.exists()


def test_a_new_edition_of_the_list_keeps_links_and_answers(send, event, household):
    event.households.update(attending=3)
    send("Nombre,Pases,Tel\nFAMILIA RIOS,6,\nFamilia Ríos,2,3312345601")
    assert send("Nombre,Pases,Tel\nFamilia Ríos,1,5512345678").json()["row_problems"]
    kept = event.households.get(code=household.code)
    assert (kept.passes, kept.attending, kept.phone) == (6, 3, "+525512345678")
    assert event.households.count() == 2


def test_the_export_is_safe_in_a_spreadsheet_and_can_be_imported_again(api, send, event):
    event.households.create(
        name="=Los Primos=", phone="+525512345678", attending=1, message="@SUM(1)"
    )
    exported = b"".join(api.get(f"/api/events/{event.pk}/guests/export").streaming_content)
    row = list(csv.reader(io.StringIO(exported.decode("utf-8-sig"))))[1]
    assert not any(cell.startswith(tuple("=+@")) for cell in row)
    assert send(exported).json()["unchanged"] == 1


@pytest.mark.parametrize("path", ["/events/{}/guests", "/events/{}/share", "/api/events/{}/guests"])
def test_a_long_list_costs_no_more_queries(
    site, send, event, household, django_assert_max_num_queries, path
):
    send("Nombre\n" + "\n".join(f"Invitada {n}" for n in range(120)))
    with django_assert_max_num_queries(12):
        assert site.get(path.format(event.pk)).status_code == 200


@given(st.text(st.sampled_from('Ana ,;"\n\r\t0159+=@.\0٣²'), max_size=60))
def test_any_text_is_read_or_refused(text):
    try:
        households = read(f"Nombre,Pases,Tel,Correo\n{text}").households
    except AppError:
        return
    assert all(h["name"] and 1 <= h["passes"] <= 50 for h in households)


@pytest.mark.parametrize(
    "text",
    [
        "Familia,Invitaciones,Adultos,Niños\nLópez,1,2,3",
        "Familia,Invitaciones,Invitados\nLópez,1,5",
        "Name,Attending,Adults,Children\nLópez,0,2,3",
    ],
)
def test_a_vague_heading_does_not_give_the_passes(text):
    assert read(text).households[0]["passes"] == 5


def listed(response):
    return [(h["name"], h["passes"]) for h in response.json()["households"]]


def test_one_person_a_row_is_grouped_by_family_unless_the_host_says_no(send):
    text = "Nombre,Familia\nJuan,Pérez\nAna,PEREZ\nJuan,Soto\nLuz,"
    assert listed(send(text, preview=True)) == [("Pérez", 2), ("Soto", 1), ("Luz", 1)]
    apart = send(text, choices=json.dumps({"group_by_family": False}))
    assert [name for name, _ in listed(apart)] == ["Juan (Pérez)", "Ana", "Juan (Soto)", "Luz"]


def test_the_host_says_what_the_columns_hold_and_corrects_rows(send):
    choices = {"columns": {1: "name", 2: "passes"}, "fixes": {"2": {"passes": 3}}}
    response = send("Ana,2\nLuis,2 o 3", choices=json.dumps(choices))
    assert (listed(response), response.json()["row_problems"]) == ([("Ana", 2), ("Luis", 3)], [])


def test_importing_again_keeps_what_was_changed_by_hand(api, send, event):
    send("Nombre,Pases\nLos Ríos,4")
    changes = {"name": "Tía Chelo", "passes": 6}
    api.patch(f"/api/events/{event.pk}/guests/{event.households.get().pk}", changes)
    assert listed(send("Nombre,Pases\nLos Ríos,4")) == [("Tía Chelo", 6)]
    assert listed(send("Nombre,Pases\nLos Ríos,5")) == [("Tía Chelo", 5)]
    assert event.households.count() == 1


@pytest.mark.parametrize(("decisions", "count"), [({}, 1), ({"2": "add"}, 2)])
def test_the_host_decides_about_a_row_that_resembles_a_household(
    send, event, household, decisions, count
):
    text = "Nombre,Tel\nRíos Vega,5512345678"
    response = send(text, choices=json.dumps({"decisions": decisions})).json()
    assert response["similar"][0]["household"]["id"] == household.pk
    assert event.households.count() == count
