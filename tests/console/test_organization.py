from datetime import date

import pytest
import time_machine
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from apps.accounts.models import Invite, User
from apps.console.organization.invites import MAX_OPEN
from apps.quotas.refusals import OverQuota
from tests.fixtures.people import PASSWORD, api_as, site_as

PAGE, API = "/settings/organization", "/api/organization"


@pytest.fixture
def owner(make_user):
    return make_user("marta", is_owner=True)


def join(link, name):
    form = {"username": name, "password1": PASSWORD, "password2": PASSWORD}
    return Client().post(link[link.index("/join") :], form).status_code


def test_an_owner_sees_each_members_use_and_no_other_organization(owner, user, stranger, spend):
    for day in (date(2025, 2, 28), date(2025, 3, 1), date(2025, 3, 9)):
        with time_machine.travel(day):
            spend(user)
    with time_machine.travel(date(2025, 3, 9)):
        spend(user, "0.10", meter="generations")
        spend(user, "9", shared=False)
        spend(stranger, "1", model="their-model")
        members = api_as(owner).get(f"{API}/members").json()["results"]
        stats = api_as(owner).get(f"{API}/stats").json()
        page = site_as(owner).get(PAGE).text
    [ana] = [member for member in members if member["username"] != "marta"]
    assert (ana["turns"], ana["generations"]) == (
        {"today": 1, "month": 2},
        {"today": 1, "month": 1},
    )
    assert (ana["month_cost_usd"], stats["cost_usd"]) == (0.6, 0.85)
    assert "Tutor turns: 1 today, 2 this month" in page
    assert "otto" not in page and "their-model" not in page


def test_only_an_owner_has_the_page_and_only_for_their_own(owner, user, make_user, site, api):
    invite = api_as(owner).post(f"{API}/invites").json()["id"]
    assert site.get(PAGE).status_code == site.post(f"{PAGE}/invites").status_code == 403
    assert site.post(f"{PAGE}/caps", {"member_turns": 1}).status_code == 403
    for path in ("", "/stats", "/members", "/invites"):
        assert api.get(API + path).json()["code"] == "not_owner"
    for other in (user, make_user("olga", org="Elsewhere", is_owner=True)):
        site, api = site_as(other), api_as(other)
        refused = [
            api.patch(f"{API}/members/{owner.pk}", {"is_active": False}),
            api.delete(f"{API}/invites/{invite}"),
            api.get(f"{API}/invites/{invite}/qr"),
            site.post(f"{PAGE}/members/{owner.pk}", {"change": "deactivate"}),
            site.post(f"{PAGE}/invites/{invite}/revoke"),
            site.get(f"{PAGE}/invites/{invite}/qr"),
        ]
        assert {response.status_code for response in refused} == {404}


def test_a_deactivated_member_is_out_until_reactivated(owner, user, site, api):
    site_as(owner).post(f"{PAGE}/members/{user.pk}", {"change": "deactivate"})
    assert (site.get("/settings/usage").status_code, api.get("/api/me").status_code) == (302, 401)
    assert api_as(owner).patch(f"{API}/members/{user.pk}", {"is_active": True}).json()["is_active"]
    assert api.get("/api/me").status_code == 200


def test_an_owner_cannot_deactivate_staff_or_themselves(owner, staff, superuser):
    for member, code in (
        (owner, "own_account"),
        (staff, "staff_account"),
        (superuser, "staff_account"),
    ):
        for change in (
            {"is_active": False},
            {"is_owner": False},
            {"is_active": False, "is_owner": True},
        ):
            assert api_as(owner).patch(f"{API}/members/{member.pk}", change).json()["code"] == code
    assert not User.objects.filter(is_active=False).exists()


def test_one_link_lets_in_a_whole_class_and_no_more(owner):
    site_as(owner).post(f"{PAGE}/invites", {"uses": 2})
    [invite] = api_as(owner).get(f"{API}/invites").json()["results"]
    assert invite["link"] in site_as(owner).get(PAGE).text
    code = api_as(owner).get(f"{API}/invites/{invite['id']}/qr", HTTP_ACCEPT="image/svg+xml")
    assert b"<svg" in code.content
    assert [join(invite["link"], name) for name in ("uno", "dos", "tres")] == [302, 302, 404]
    assert owner.organization.members.filter(is_owner=False).count() == 2


def test_a_revoked_link_lets_nobody_in(owner):
    invite = api_as(owner).post(f"{API}/invites").json()
    site_as(owner).post(f"{PAGE}/invites/{invite['id']}/revoke")
    assert join(invite["link"], "late") == 404


def test_invites_have_limits(owner):
    api = api_as(owner)
    for uses in (0, 501, "many", 10**30):
        assert api.post(f"{API}/invites", {"uses": uses}).status_code == 400
        assert f'value="{uses}"' in site_as(owner).post(f"{PAGE}/invites", {"uses": uses}).text
    answers = [api.post(f"{API}/invites").status_code for _ in range(MAX_OPEN + 1)]
    assert answers[-1] == 409 and Invite.objects.count() == MAX_OPEN


@pytest.mark.parametrize(
    ("address", "private"),
    [
        ("http://127.0.0.1:8000", True),
        ("http://[::1]:8000", True),
        ("http://localhost", True),
        ("http://192.168.1.20:8000", False),
        ("https://learn.example.org", False),
    ],
)
def test_the_owner_is_told_when_others_cannot_open_a_link(owner, settings, address, private):
    settings.BASE_URL = address
    assert ("PELDANO_BASE_URL" in site_as(owner).get(PAGE).text) == private
    assert api_as(owner).post(f"{API}/invites").json()["only_on_this_computer"] == private


def test_the_cap_stops_one_member_and_is_all_that_an_owner_can_set(owner, user, spend):
    site_as(owner).post(f"{PAGE}/caps", {"member_turns": 1})
    spend(user)
    with pytest.raises(OverQuota):
        spend(user)
    spend(owner)
    changed = api_as(owner).patch(API, {"member_turns": None, "plan": "school"}).json()
    assert (changed["member_turns"], changed["plan"]) == (None, "standard")
    spend(user)


def test_the_page_makes_no_query_for_each_member(owner, make_user, spend):
    def queries():
        site = site_as(owner)
        with CaptureQueriesContext(connection) as captured:
            site.get(PAGE)
        return len(captured)

    spend(owner)
    few = queries()
    for number in range(8):
        spend(make_user(f"pupil{number}"))
    assert queries() == few
