from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from apps.accounts import joining
from apps.accounts.models import Invite, Token, User
from apps.accounts.password_links import password_link
from apps.accounts.signals import joined
from apps.core.errors import AppError
from apps.quotas.limits import quota_of
from tests.fixtures.people import PASSWORD, api_as, site_as


def sign_up(link, name, **more):
    form = {"username": name, "password1": PASSWORD, "password2": PASSWORD, **more}
    return Client().post(link, form)


def run(*args):
    call_command(*args, stdout=(out := StringIO()))
    return out.getvalue().splitlines()[-1]


def test_the_first_link_creates_the_superuser_once(db):
    link = joining.founding_invite().link
    assert joining.founding_invite().link == link

    response = sign_up(link, "ana", organization_name="Los Pinos", timezone="America/Mexico_City")
    ana = User.objects.get()
    assert response.url == "/welcome" and ana.is_superuser and ana.is_owner
    assert (ana.organization.name, ana.timezone) == ("Los Pinos", "America/Mexico_City")
    assert sign_up(link, "eve").status_code == 404 and joining.founding_invite() is None


def test_an_invite_admits_as_many_as_it_was_made_for(user):
    link = joining.invite(user.organization, uses=1).link
    assert "already exists" in sign_up(link, "ANA").text
    sign_up(link, "ben", timezone="../etc")
    ben = User.objects.get(username="ben")
    assert (ben.organization, ben.is_staff, ben.timezone) == (user.organization, False, "UTC")
    assert sign_up(link, "eve").status_code == 404


def test_an_expired_invite_admits_nobody(user):
    link = joining.invite(user.organization).link
    Invite.objects.update(expires_at=user.date_joined)
    assert sign_up(link, "ben").status_code == 404


def test_five_wrong_passwords_lock_that_name_until_a_reset(user, make_user, client):
    def sign_in(name, password=PASSWORD):
        return Client().post("/login", {"username": name, "password": password}).status_code

    assert sign_in("Ana") == 302
    for name in ("ana", "Ana", "ANA", "aNa", "anA"):
        sign_in(name, "guess")
    assert sign_in("ana") == 429 and sign_in(make_user("ben").username) == 302

    user.refresh_from_db()
    form = client.get(password_link(user)).url
    client.post(form, {"new_password1": "a new staircase", "new_password2": "a new staircase"})
    assert sign_in("ana", "a new staircase") == 302


def test_adduser_prints_a_link_that_works_once(db, client):
    link = run("adduser", "ben", "--org", "Class 4", "--plan", "school", "--staff")
    client.post(client.get(link).url, {"new_password1": PASSWORD, "new_password2": PASSWORD})

    ben = User.objects.get()
    assert ben.is_staff and ben.is_owner and not ben.is_superuser and ben.check_password(PASSWORD)
    assert quota_of(ben.organization_id).plan_id == "school"
    assert "expired" in Client().get(link).text


@pytest.mark.parametrize("args", [["ANA"], ["two words"], ["ben", "--plan", "gold"]])
def test_adduser_refuses_and_creates_nothing(user, args):
    with pytest.raises(CommandError):
        run("adduser", *args)
    assert User.objects.count() == 1


def test_a_token_is_stored_hashed_and_can_be_revoked(user, client, site):
    secret = run("token", "ana")
    bearer = {"Authorization": f"Bearer {secret}"}
    assert client.get("/api/me", headers=bearer).json()["username"] == "ana"
    assert secret not in str(list(Token.objects.values()))

    site.post(f"/settings/tokens/{Token.objects.get().pk}/revoke")
    assert client.get("/api/me", headers=bearer).status_code == 401


def test_changing_the_password_needs_the_old_one(site, user):
    new = {"new_password1": "a new staircase", "new_password2": "a new staircase"}
    for old, changed in [("guess", False), (PASSWORD, True)]:
        site.post("/settings/account/password", {"old_password": old, **new})
        user.refresh_from_db()
        assert user.check_password("a new staircase") is changed


def test_one_address_may_try_only_so_many_names_a_minute(db, client, monkeypatch):
    monkeypatch.setattr("apps.accounts.sign_in_views.SIGN_INS_A_MINUTE", 2)
    tries = [client.post("/login", {"username": name, "password": "guess"}) for name in "abc"]
    assert [each.status_code for each in tries] == [200, 200, 429]


def test_a_name_with_accents_matches_in_any_case(client, make_user):
    make_user("ángel")
    assert client.post("/login", {"username": "Ángel", "password": PASSWORD}).status_code == 302
    with pytest.raises(AppError, match="already exists"):
        joining.add_user("ÁNGEL", None)


@pytest.fixture
def arrivals():
    seen = []

    def note(invite, user, **kwargs):
        seen.append((invite.group_name, user.name))

    joined.connect(note)
    yield seen
    joined.disconnect(note)


def test_a_class_link_takes_a_member_as_they_are_and_a_newcomer(user, site, client, arrivals):
    invite = joining.invite(user.organization, uses=1, group_name="Maths")
    assert f"/login?next=/join/{invite.code}" in client.get(invite.link).text
    assert "password1" not in site.get(invite.link).text
    site.post(invite.link, {"username": "ana2", "password1": PASSWORD, "password2": PASSWORD})
    sign_up(invite.link, "ben", display_name=" Ben \n Okri ")
    assert arrivals == [("Maths", "ana"), ("Maths", "Ben Okri")]
    assert User.objects.count() == 2


def test_moving_takes_consent_and_leaves_ownership_behind(user, stranger, make_user):
    head = make_user("head", is_owner=True)
    code, left_open = (
        joining.invite(stranger.organization, 5).code,
        joining.invite(head.organization),
    )

    def join(who, **consent):
        return api_as(who).post("/api/me/join", {"code": code, **consent}).json()

    assert join(head, move=True)["code"] == "last_owner"
    assert join(user)["code"] == "other_organization"
    site_as(user).post(f"/join/{code}", {"move": ""})
    moved = join(head, move=True)
    assert (moved["organization"], moved["is_owner"]) == ("Another school", False)
    assert stranger.organization.members.count() == 3
    assert sign_up(left_open.link, "eve").status_code == 404


def test_reloading_the_tokens_page_makes_and_shows_no_token(site):
    shown = site.post("/settings/tokens", {"name": "Script"}, follow=True)
    assert shown.redirect_chain and len(shown.context["secret"]) > 40
    assert shown.context["secret"] not in site.get("/settings/tokens").text
    assert Token.objects.count() == 1
