import io
import re

import pytest
from django.test import Client
from hypothesis import given
from hypothesis import strategies as st

from apps.accounts.models import User
from apps.accounts.password_links import find_link
from apps.classes.concerns.contacts import set_contacts
from apps.classes.people import members
from apps.classes.people.roster_file import read_roster
from apps.core.errors import AppError
from tests.fixtures.people import PASSWORD, api_as, set_password, site_as
from tests.support.invitations import workbook


@pytest.fixture
def url(school_class):
    return f"/api/classes/{school_class.pk}"


def names_in(content):
    return [entry.name for entry in read_roster(io.BytesIO(content))]


@pytest.mark.parametrize(
    "text",
    [
        "Ana López\nBen Kurz",
        "\ufeffNAME\r\n\r\nAna  López\r\nBen Kurz\r\n",
        "Klasse 3B;;\n\nNr.;Name;Vorname\n1;López;Ana\n2;Kurz;Ben",
        "Apellidos\tNombre\tCorreo\nLópez\tAna\ta@example.org\nKurz\tBen\t",
        'Student,Year\n"López, Ana",3\n"Kurz, Ben",3',
        "Name\nLópez, Ana\nKurz, Ben",
        "López, Ana\nKurz, Ben",
        "Name\n----\nAna López\nBen Kurz\n```",
        "1, Ana, López\n2, Ben, Kurz",
        "Ana López, ana@example.org\nBen Kurz",
        "1,Ana,López,ana@example.org\n2,Ben,Kurz,ben@example.org",
    ],
)
def test_lists_as_people_save_them(text):
    assert names_in(text.encode()) == ["Ana López", "Ben Kurz"]


def test_a_workbook_with_its_names_on_the_second_sheet():
    content = workbook(Times=[["Timetable"]], Class=[["First name", "Last name"], ["Ana", "López"]])
    assert names_in(content) == ["Ana López"]


def test_a_workbook_is_read_no_further_than_a_roster_goes():
    marks = [[number] for number in range(6000)]
    assert names_in(workbook(Marks=marks, Pupils=[["Name"], ["Ana"]])) == ["Ana"]
    with pytest.raises(AppError, match="at most 200 rows"):
        names_in(workbook(Pupils=[["Name"], *marks]))


@given(st.text('ab, ;"\n\tName'))
def test_any_text_gives_entries_or_a_message(text):
    try:
        assert names_in(text.encode())
    except AppError as error:
        assert error.detail


def test_a_bad_roster_gets_a_problem_for_each_row_and_creates_nobody(teachers, url, stranger):
    text = "name,username\nAna López,\n123,\nana lopez,\nBen,otto\nCem,c m\nMarta Ruiz,\n"
    before = User.objects.count()
    sent = {"file": io.BytesIO(text.encode())}
    rows = teachers.post(f"{url}/roster/preview", sent, format="multipart").json()["pupils"]
    assert [row["line"] for row in rows if row["problem"]] == [3, 4, 5, 6]
    assert (rows[0]["username"], rows[-1]["status"]) == ("ana.lopez", "member")
    assert teachers.post(f"{url}/roster", {"pupils": rows}).json()["code"] == "invalid_roster"
    assert User.objects.count() == before


def test_a_card_signs_a_pupil_in_to_their_assignment(teacher, assignment):
    site, home = site_as(teacher), assignment.school_class.get_absolute_url()
    assert "zoe.diaz" in site.post(f"{home}/roster", {"text": "Zoe Díaz"}).text
    confirmed = {"add": "1", "name-1": "Zoe Díaz", "username-1": "zoe.diaz"}
    [code] = re.findall(r'class="code">(.*?)<', site.post(f"{home}/roster/confirm", confirmed).text)
    assert site.post(f"{home}/roster/confirm", confirmed).status_code == 302  # a reload
    pupil = set_password(Client().post("/card", {"code": code}).url)
    assert "Fractions" in pupil.get("/").text


def test_the_class_link_admits_until_it_is_replaced(teachers, url, assignment, make_user):
    code = teachers.post(f"{url}/link").json()["link"].rsplit("/", 1)[1]
    zoe = api_as(user := make_user("zoe"))
    assert zoe.post("/api/me/join", {"code": code}).status_code == 200
    assert len(zoe.get("/api/assignments").json()["results"]) == 1
    teachers.delete(f"{url}/members/{user.pk}?replace_link=true")
    assert zoe.post("/api/me/join", {"code": code}).status_code == 404


def test_only_owners_create_classes_and_name_teachers(teachers, url, make_user, pupils, stranger):
    luis = api_as(make_user("luis"))
    assert (
        teachers.post(f"{url}/members", {"username": "LUIS", "role": "teacher"}).status_code == 201
    )
    assert luis.post("/api/classes", {"name": "4A"}).status_code == 403
    assert luis.post(f"{url}/members", {"username": "ana", "role": "teacher"}).status_code == 403
    assert luis.post(f"{url}/members", {"username": "marta", "role": "pupil"}).status_code == 403
    assert luis.post(f"{url}/members", {"username": "otto"}).json()["code"] == "unknown_user"


def test_adding_somebody_gives_no_way_into_their_account(teachers, url, make_user):
    zoe = make_user("zoe")
    teachers.post(f"{url}/members", {"username": "zoe", "role": "pupil"})
    assert teachers.post(f"{url}/members/{zoe.pk}/password-link").json()["code"] == "not_accepted"
    api_as(zoe).post(f"{url}/membership")
    code = teachers.post(f"{url}/members/{zoe.pk}/password-link").json()["code"]
    assert find_link(code)
    teachers.delete(f"{url}/members/{zoe.pk}")
    assert not find_link(code)


def test_no_link_for_anyone_with_an_office(teacher, teachers, url, pupils):
    ana, ben, cem, dora, _eli = pupils
    User.objects.filter(pk=ana.pk).update(is_staff=True)
    User.objects.filter(pk=ben.pk).update(is_owner=True)
    members.add_member(teacher, members.create_class(teacher, "4A"), "cem", "teacher")
    set_contacts(teacher.organization, ["dora"])
    for user in (ana, ben, cem, dora):
        assert teachers.post(f"{url}/members/{user.pk}/password-link").status_code == 403
    assert [card["username"] for card in teachers.post(f"{url}/cards").json()["cards"]] == ["eli"]


def test_a_teacher_unlocks_a_pupil(teacher, teachers, url, school_class, make_user, settings):
    members.enrol(school_class, [zoe := make_user("zoe")])
    for _ in range(settings.AXES_FAILURE_LIMIT):
        Client().post("/login", {"username": "zoe", "password": "wrong"})
    assert "Locked out" in site_as(teacher).get(school_class.get_absolute_url()).text
    assert teachers.post(f"{url}/members/{zoe.pk}/unlock").status_code == 204
    assert Client().post("/login", {"username": "zoe", "password": PASSWORD}).status_code == 302
