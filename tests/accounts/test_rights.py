"""What owners, staff and superusers may do to one another's decisions."""

from importlib import import_module

import pytest
from django.apps import apps

from apps.accounts.models import Organization, User
from apps.quotas.limits import limits_for, quota_of
from apps.quotas.models import Quota
from tests.fixtures.people import PASSWORD, api_as, site_as

USERS = "/admin/accounts/user/"


@pytest.fixture
def head(make_user):
    return make_user("head", is_owner=True)


def edit(by, user, **changes):
    """Save the admin's form as it stands, but for `changes`; None unticks a box."""
    form = {"username": user.username, "organization": user.organization_id, "is_active": "on"}
    form |= {"is_owner": "on" if user.is_owner else None, **changes}
    sent = {name: value for name, value in form.items() if value is not None}
    response = site_as(by).post(f"{USERS}{user.pk}/change/", sent)
    user.refresh_from_db()
    return response


def deactivate(by, *users):
    chosen = {"action": "deactivate", "_selected_action": [user.pk for user in users]}
    return site_as(by).post(USERS, chosen, follow=True)


def staff_set_cap(staff, organization, cap):
    url = f"/admin/quotas/quota/{quota_of(organization.pk).pk}/change/"
    assert site_as(staff).post(url, {"plan": "standard", "member_turns": cap}).status_code == 302


def test_an_owner_can_lower_the_staffs_cap_and_not_lift_it(head, user, staff):
    staff_set_cap(staff, head.organization, 10)
    owner = api_as(head)
    for asked, status, in_force in [(None, 200, 10), (11, 403, 10), (3, 200, 3), (None, 200, 10)]:
        assert owner.patch("/api/organization", {"member_turns": asked}).status_code == status
        assert owner.get("/api/organization").json()["member_turns"] == in_force
        assert limits_for(user, "turns").member == in_force
    refused = site_as(head).post("/settings/organization/caps", {"member_turns": 50})
    assert "Choose that or less" in refused.text


def test_an_owner_undoes_only_an_owners_deactivation(head, user, staff):
    def set_active(value):
        url = f"/api/organization/members/{user.pk}"
        return api_as(head).patch(url, {"is_active": value}).status_code

    assert (set_active(False), set_active(True)) == (200, 200)
    edit(staff, user, is_active=None)
    assert (set_active(False), set_active(True)) == (200, 403)
    edit(staff, user)
    set_active(False)
    deactivate(staff, user)
    assert set_active(True) == 403
    assert "Reactivate<" not in site_as(head).get("/settings/organization").text


def test_the_upgrade_learns_from_the_admins_history_who_set_what(head, user, stranger, staff):
    staff_set_cap(staff, head.organization, 10)
    deactivate(staff, user)
    Quota.objects.update_or_create(organization=stranger.organization, defaults={"member_turns": 7})
    User.objects.filter(pk=stranger.pk).update(is_active=False)

    migration = import_module("apps.console.migrations.0002_who_set_caps_and_deactivations")
    migration.separate(apps, None)

    caps = Organization.objects.values_list("name", "member_turns", "quota__member_turns")
    assert list(caps) == [("Another school", 7, None), ("Class 3B", None, 10)]
    assert list(User.objects.filter(deactivated_by_owner=True)) == [stranger]


def test_a_deactivated_user_is_told_so_once_they_prove_who_they_are(user, api, site, client):
    User.objects.update(is_active=False)
    for password, told in [("guess", False), (PASSWORD, True)]:
        page = client.post("/login", {"username": "ana", "password": password})
        assert ("is deactivated" in page.text) is told
    assert "is deactivated" in api.get("/api/me").json()["detail"]
    assert (client.get("/api/me").status_code, site.get("/api/me").status_code) == (401, 401)


def test_staff_get_no_way_into_an_account_in_use_and_no_ownership(staff, user, stranger):
    admin = site_as(staff)
    assert admin.post(f"{USERS}{user.pk}/password-link/").status_code == 403
    assert "password-link" not in admin.get(f"{USERS}{user.pk}/change/").text
    edit(staff, user, is_owner="on", organization=stranger.organization_id)
    assert (user.is_owner, user.organization.name) == (False, "Class 3B")

    empty = Organization.objects.create(name="Empty")
    admin.post(f"{USERS}add/", {"username": "helper", "organization": empty.pk, "is_owner": "on"})
    helper = User.objects.get(username="helper")
    edit(staff, helper, is_owner="on", organization=user.organization_id)
    assert (helper.is_owner, helper.organization) == (False, user.organization)
    assert admin.post(f"{USERS}{helper.pk}/password-link/").status_code == 302


def test_the_admin_asks_before_it_moves_or_removes_an_owner(head, user, stranger, make_user):
    root = make_user("root", org=None, is_staff=True, is_superuser=True)
    elsewhere = stranger.organization_id
    assert "would become an owner" in edit(root, head, organization=elsewhere).text
    for change in ({"is_owner": None}, {"is_active": None}):
        assert "left with no owner" in edit(root, head, **change).text
    assert "last owner" in deactivate(root, head).text
    head.refresh_from_db()
    assert head.is_owner and head.is_active and head.organization == user.organization

    edit(root, head, organization=elsewhere, is_owner=None, confirm="on")
    assert (head.is_owner, head.organization_id) == (False, elsewhere)
