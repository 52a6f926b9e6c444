from datetime import timedelta

import pytest
import time_machine
from django.test import Client
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from apps.accounts import backend, password_links, roster
from apps.accounts.joining import add_user
from apps.accounts.models import PasswordLink, User
from apps.accounts.password_links import issue_cards, link_from_staff, password_link
from apps.core.errors import AppError
from tests.fixtures.people import NEW_PASSWORD, PASSWORD, api_as, set_password


def sign_in(name, password):
    return Client().post("/login", {"username": name, "password": password}, follow=True)


def works(link):
    return Client().get(link).status_code == 302


def test_a_link_from_someone_else_ends_everything_and_tells_the_holder(user, site, api, superuser):
    issuer = set_password(password_link(user, superuser))
    issuer.get("/")  # whoever used it has seen the notice, which must not be the last of it

    assert (api.get("/api/me").status_code, site.get("/api/me").status_code) == (401, 401)
    told = "a link that root issued"
    assert told in sign_in("ana", PASSWORD).text
    assert told not in sign_in("ana", "a guess").text
    assert told in sign_in("ana", NEW_PASSWORD).text
    with time_machine.travel(timezone.now() + timedelta(days=31)):
        password_links.forget_old_links()
        assert PasswordLink.objects.get().replaced_password == ""
        later = sign_in("ana", NEW_PASSWORD)
        assert told not in later.text and told in later.client.get("/settings/account").text
        assert (
            later.client.get("/api/me/password-links").json()["results"][0]["issued_by"] == "root"
        )


def test_the_operators_first_link_leaves_the_operators_token(db):
    ben = add_user("ben", None)
    link, api = password_link(ben), api_as(ben)
    set_password(link)
    assert api.get("/api/me").status_code == 200


@pytest.mark.parametrize(
    "change",
    [
        lambda ben, staff: api_as(ben),
        lambda ben, staff: User.objects.filter(pk=ben.pk).update(is_owner=True),
        lambda ben, staff: User.objects.filter(pk=ben.pk).update(last_login=timezone.now()),
        lambda ben, staff: User.objects.filter(pk=ben.pk).update(is_active=False),
        lambda ben, staff: User.objects.filter(pk=staff.pk).update(is_staff=False),
        lambda ben, staff: link_from_staff(ben, staff),
    ],
    ids=["used by a script", "promoted", "signed in", "deactivated", "issuer demoted", "replaced"],
)
def test_a_link_that_staff_kept_lapses(change, staff):
    ben = add_user("ben", "Class 3B")
    link = link_from_staff(ben, staff)
    assert works(link)
    change(ben, staff)
    assert not works(link)


def test_a_roster_costs_no_hash_and_few_queries(user, django_assert_max_num_queries, monkeypatch):
    names = ["Ana", "José Núñez", "jose nunez", "李 明", "?", *["Kim Lee"] * 95]
    with monkeypatch.context() as patch, django_assert_max_num_queries(14):
        patch.setattr("django.contrib.auth.hashers.get_hasher", None)
        usernames = roster.free_usernames(names)
        pupils = roster.create_accounts(user.organization, list(zip(usernames, names, strict=True)))
        cards = issue_cards(pupils, user)
    assert usernames[:7] == [
        "ana2",
        "jose.nunez",
        "jose.nunez2",
        "李.明",
        "user",
        "kim.lee",
        "kim.lee2",
    ]

    assert "mistyped" in Client().post("/card", {"code": "AAAA-AAAA-AAAA"}).text
    typed = Client().post("/card", {"code": cards[1].code.lower().replace("-", " ")})
    assert set_password(typed.url).get("/api/me").json()["display_name"] == "José Núñez"
    assert not works(cards[1].link) and works(cards[2].link)


@given(st.text(max_size=200))
def test_any_name_gives_a_valid_username(name):
    User.username_validator(User.normalize_username(roster._stem(name)))


@pytest.mark.parametrize("second", ["ANA", "Ben", "two words"])
def test_a_roster_with_a_bad_name_creates_nobody(second, user):
    with pytest.raises(AppError, match=second):
        roster.create_accounts(user.organization, [("ben", ""), (second, "")])
    assert User.objects.count() == 1


def test_a_member_never_issues_a_link_for_an_owner(user, make_user):
    with pytest.raises(AppError, match="Only a superuser"):
        password_link(make_user("head", is_owner=True), user)


def test_a_lock_out_shows_and_can_be_lifted(user, stranger):
    for _ in range(5):
        sign_in("Ana", "guess")
    assert backend.locked_out([user, stranger]) == [user]
    backend.unlock(user)
    assert sign_in("ana", PASSWORD).context["user"] == user
