import time_machine

from apps.quotas.models import Quota
from tests.fixtures.people import site_as

PAGE = "/settings/usage"


@time_machine.travel("2025-12-15 12:00+00:00")
def test_users_see_what_is_left_and_when_it_resets_by_their_clock(make_user, spend):
    user = make_user("luz", timezone="America/Mexico_City")
    Quota.objects.create(organization=user.organization, plan_id="free", member_turns=10)
    spend(user, "0.50")
    spend(make_user("classmate"), "0.25", meter="generations", model="their-model")
    page = site_as(user).get(PAGE).text
    for left in ("9", "4", "$1.25"):
        assert f"<strong>{left}</strong>" in page
    assert "resets at 18:00, and the month's on December 31 at 18:00" in page
    assert "gpt-4.1-mini" in page and "their-model" not in page


def test_an_unknown_price_is_not_shown_as_free(site, user, spend):
    spend(user, None, shared=False)
    page = site.get(PAGE)
    assert page.context["own_spend"] == "unknown"
    assert "<strong>unknown</strong>" in page.text


def test_a_superuser_with_no_organization_has_no_limits(make_user):
    root = make_user("root", org=None, is_superuser=True)
    page = site_as(root).get(PAGE).text
    assert "No limits apply" in page and "Start learning" in page
