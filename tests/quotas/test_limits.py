from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from decimal import Decimal

import pytest
import time_machine
from django.db import connection
from django.utils import translation

from apps.accounts.preferences import as_seen_by
from apps.quotas import budget, counters
from apps.quotas.limits import limits_for
from apps.quotas.models import Plan, Quota
from apps.quotas.refusals import OverQuota
from apps.quotas.reserve import refund, reserve
from apps.quotas.usage import usage_of

pytestmark = pytest.mark.usefixtures("mid_month")


def limit(user, **limits):
    Quota.objects.update_or_create(organization=user.organization, defaults=limits)


def take(user, meter="turns"):
    return reserve(user, meter, limits_for(user, meter), holder="test")


def race(attempt, times):
    def served(_):
        try:
            return bool(attempt())
        except OverQuota:
            return False
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        return sum(pool.map(served, range(times)))


def at(*when):
    return time_machine.travel(datetime(*when, tzinfo=UTC), tick=False)


def test_three_plans_are_shipped_and_standard_is_the_default(user):
    assert list(Plan.objects.values_list("slug", "daily_turns")) == [
        ("free", 50),
        ("standard", 500),
        ("school", 5000),
    ]
    assert limits_for(user, "generations").monthly == 500


def test_racing_requests_take_exactly_the_limit(user):
    limit(user, daily_turns=50)
    assert race(lambda: take(user), 200) == 50
    usage = usage_of(user, "turns")
    assert (usage.daily_used, usage.monthly_used) == (50, 50)


def test_racing_calls_cannot_hold_more_than_the_budget(user):
    def hold():
        return budget.hold(user.organization_id, counters.today(), Decimal("0.1"), Decimal(1))

    assert race(hold, 40) == 10


def test_a_daily_refusal_says_when_the_count_resets(user):
    user.timezone = "America/Mexico_City"
    limit(user, daily_generations=0)
    with as_seen_by(user), pytest.raises(OverQuota, match=r"00:00 UTC \(18:00 your time\)"):
        take(user, "generations")


def test_a_monthly_refusal_comes_first_and_suggests_a_larger_plan(user):
    limit(user, daily_turns=0, monthly_turns=0)
    with pytest.raises(OverQuota, match=r"April 1, 2027.*larger plan") as refused:
        take(user)
    assert refused.value.code == "monthly_quota_exceeded"


def test_one_member_cannot_drain_the_class(user, make_user):
    limit(user, member_turns=1)
    take(user)
    with pytest.raises(OverQuota):
        take(user)
    take(make_user("ben"))
    assert usage_of(user, "turns").daily_used == 2
    assert usage_of(user, "turns").remaining == 0


def test_the_day_ends_at_midnight_utc_and_the_month_goes_on(user):
    limit(user, daily_turns=1)
    with at(2027, 3, 9, 23, 59, 50):
        take(user)
    with at(2027, 3, 10, 0, 0, 1):
        take(user)
        assert usage_of(user, "turns").monthly_used == 2


def test_a_refund_across_the_months_end_goes_to_the_month_that_gave_it(user):
    with at(2027, 3, 31, 23, 59, 50):
        spanning = take(user)
    with at(2027, 4, 1, 0, 0, 1):
        take(user)
        for _ in range(2):
            refund(spanning.pk)
        assert usage_of(user, "turns").monthly_used == 1
    with at(2027, 3, 31, 23, 59, 55):
        assert usage_of(user, "turns").monthly_used == 0


def test_who_has_no_limits(user, make_user, settings):
    assert limits_for(make_user("root", org=None, is_superuser=True), "turns").daily is None
    assert limits_for(make_user("head", is_superuser=True), "turns").daily == 500
    settings.QUOTAS = False
    assert limits_for(user, "turns").budget is None


def test_the_lower_of_staffs_and_the_owners_cap_holds(user):
    limit(user, member_turns=5)
    for owners, in_force in [(None, 5), (9, 5), (2, 2)]:
        user.organization.member_turns = owners
        user.organization.save()
        assert limits_for(user, "turns").member == in_force


def test_a_shipped_plans_name_is_translated_until_staff_change_it():
    with translation.override("es"):
        assert (str(Plan(name="School")), str(Plan(name="Choir"))) == ("Escuela", "Choir")
