import csv
import io
import re

import pytest
import time_machine
from django.contrib import admin as django_admin
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from apps.accounts.models import Organization, User
from apps.core.errors import AppError
from apps.generations import cache, ledger
from apps.generations.models import Price
from apps.jobs.models import Job
from apps.providers import breaker
from apps.providers.models import ListedModel
from apps.providers.types import Route
from apps.quotas.limits import limits_for
from apps.quotas.models import Plan
from tests.fixtures.people import site_as

LEDGER = "/admin/generations/generation/"
USERS = "/admin/accounts/user/"
NEW_PASSWORD = {"new_password1": "a brand new step", "new_password2": "a brand new step"}


@pytest.fixture
def admin(staff):
    return site_as(staff)


def bars(response, name):
    found = response.context.get(name) or getattr(response.context["charts"], name)
    return [(bar.label, bar.shown) for bar in found if bar.value or "unknown" in bar.shown]


def exported(admin, **filters):
    content = b"".join(admin.get(f"{LEDGER}export/", filters).streaming_content)
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def link_in(response):
    return re.search(r"/reset/[\w-]+/[\w-]+", response.text)[0]


def test_the_admin_has_the_sites_login_and_lets_in_only_staff(site):
    assert Client().get("/admin/", follow=True).redirect_chain[-1][0] == "/login?next=/admin/"
    assert site.get("/admin/", follow=True).status_code == 403
    cache.remember(f"{cache.PREFIX}a", "kept")
    assert site.post("/admin/cache/clear", follow=True).status_code == 403
    assert cache.recall(f"{cache.PREFIX}a") == "kept"


def test_staff_open_every_list_and_none_holds_what_learners_wrote(admin):
    models = [model._meta for model in django_admin.site._registry]
    assert {meta.model_name for meta in models} == {
        "user",
        "organization",
        "plan",
        "quota",
        "generation",
        "price",
        "listedmodel",
        "job",
        "prompt",
    }
    for meta in models:
        url = reverse(f"admin:{meta.app_label}_{meta.model_name}_changelist")
        assert admin.get(url).status_code == 200
        assert admin.get(f"{url}add/").status_code in (200, 403, 404)


def test_the_dashboard_tells_shared_keys_from_own_keys(admin, user, stranger, spend):
    spend(user, "0.50")
    spend(stranger, "0.25", purpose="grade", model="gpt-4.1")
    spend(user, "3", shared=False)
    spend(user, "0", error=AppError("timeout", "Too slow."))
    shared = admin.get("/admin/")
    assert (shared.context["shared_spend"], shared.context["own_spend"]) == ("$0.75", "$3.00")
    assert bars(shared, "by_organization") == [("Class 3B", "$0.50"), ("Another school", "$0.25")]
    assert bars(shared, "by_model") == [("gpt-4.1-mini", "$0.50"), ("gpt-4.1", "$0.25")]
    assert [shown for _day, shown in bars(shared, "by_day")] == ["$0.75"]
    assert shared.context["health"].error_rate == "25.0%"
    assert bars(admin.get("/admin/?keys=own&days=x"), "by_organization") == [("Class 3B", "$3.00")]


def test_an_unknown_price_is_never_free_and_staff_are_led_to_add_one(admin, user, spend):
    spend(user, None, model="compatible/llama3", provider="compatible")
    page = admin.get("/admin/")
    assert page.context["shared_spend"] == "unknown"
    assert bars(page, "by_model") == [("compatible/llama3", "unknown")]
    assert "at a cautious estimate" in page.text
    assert exported(admin)[0]["cost_usd"] == "unknown"

    [(_total, url)] = page.context["unpriced"]
    assert 'value="compatible/llama3"' in admin.get(url).text
    admin.post(url, {"model": "compatible/llama3", "input": "1", "output": "2"})
    spend(user, "0.25", model="compatible/llama3", provider="compatible")
    page = admin.get("/admin/")
    assert "at a cautious estimate" not in page.text
    assert page.context["shared_spend"] == "$0.25 + unknown"


def test_staff_reset_a_breaker_and_clear_the_cache(admin):
    route = Route("openai", "gpt-4.1-mini", "sk-secret", "", metered=True)
    for _ in range(3):
        breaker.record(breaker.admit(route), False)
    cache.remember(f"{cache.PREFIX}a", "answer")
    page = admin.get("/admin/").text
    assert "Open: calls are paused" in page and "sk-secret" not in page
    assert admin.get("/admin/cache/clear").status_code == 405

    admin.post("/admin/breakers/reset", {"breaker": breaker.breaker_id(route)})
    assert breaker.admit(route)
    assert "Answers removed: 1." in admin.post("/admin/cache/clear", follow=True).text
    assert cache.recall(f"{cache.PREFIX}a") is None


def test_no_page_shows_or_searches_a_learners_words(admin, user, spend):
    words = {"payload": {"a": "MINE"}, "result": {"a": "MINE"}, "note": "MINE", "error": "MINE"}
    job = Job.objects.create(owner=user, kind="x", status="failed", error_code="no_credit", **words)
    row = spend(user, "0", error=AppError("no_credit", "MINE"))
    ledger.note_made(row.pk, invitation_version="MINE")
    jobs = "/admin/jobs/job/"
    for url in ("/admin/", jobs, f"{jobs}{job.pk}/change/", f"{LEDGER}{row.pk}/change/"):
        page = admin.get(url).text
        assert "no_credit" in page and "MINE" not in page
    assert "MINE" not in str(exported(admin))
    for guess in (
        f"{jobs}?error__contains=M",
        f"{LEDGER}?made__icontains=M",
        f"{USERS}?password=a",
    ):
        assert admin.get(guess).status_code == 400


def test_the_ledger_is_read_only_even_for_a_superuser(superuser, user, spend):
    row, root = spend(user), site_as(superuser)
    for action in ("add/", f"{row.pk}/change/", f"{row.pk}/delete/"):
        assert root.post(LEDGER + action, {"post": "yes"}).status_code == 403


def test_the_export_follows_the_filters_and_is_safe_in_a_spreadsheet(admin, make_user, user, spend):
    with time_machine.travel("2025-01-31 23:59:59+00:00", tick=False):
        spend(user, "0.000000125", purpose="grade")
    spend(make_user("@eve", org="=1+1"), "0")
    [new, old] = exported(admin)
    assert (new["organization"], new["user"], float(new["cost_usd"])) == ("'=1+1", "'@eve", 0)
    assert (old["created_at"], old["cost_usd"]) == ("2025-01-31 23:59:59", "0.000000125")
    organization = {"organization__id__exact": user.organization_id}
    for only in ({"month": "2025-01"}, {"purpose": "grade"}, {"q": "ANA"}, organization):
        assert exported(admin, **only) == [old]
    for none in ({"month": "2025-02"}, {"status__exact": "failed"}, {"q": "x"}):
        assert exported(admin, **none) == []
    for refused in ({"month": "9999-12"}, {"model": "\0"}):
        assert admin.get(f"{LEDGER}export/", refused).status_code == 400


@pytest.mark.parametrize(
    ("url", "reads"), [("/admin/", 0), (LEDGER, 1), (f"{LEDGER}?_facets=1", 1)]
)
def test_no_page_counts_or_scans_the_ledger(admin, make_user, spend, url, reads):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            assert admin.get(url).status_code == 200
        return [query["sql"] for query in captured]

    spend(make_user("first"))
    few = queries()
    for number in range(5):
        spend(make_user(f"pupil{number}", org=f"Class {number}"))
    assert len(queries()) == len(few)
    on_ledger = [sql for sql in few if '"generations_generation"' in sql]
    assert len(on_ledger) == reads
    assert all("LIMIT" in sql and not re.search("COUNT|DISTINCT", sql) for sql in on_ledger)


def test_staff_change_an_organizations_limits_before_its_first_call(admin, user, spend):
    url = f"/admin/quotas/quota/{user.organization_id}/change/"
    admin.post(url, {"plan": "free", "daily_turns": "7"})
    limits = limits_for(user, "turns")
    assert (limits.daily, limits.monthly) == (7, 500)
    spend(user)
    page = admin.get("/admin/quotas/quota/").text
    assert "$0.25 / $2.00" in page and "1 / 500" in page


def test_the_default_plan_cannot_be_deleted(admin):
    plans = "/admin/quotas/plan/"
    assert admin.post(f"{plans}standard/delete/", {"post": "yes"}).status_code == 403
    admin.post(plans, {"action": "delete_selected", "_selected_action": "standard", "post": "yes"})
    admin.post(f"{plans}school/delete/", {"post": "yes"})
    assert list(Plan.objects.values_list("slug", flat=True)) == ["free", "standard"]


def test_a_listed_model_has_a_price_and_keeps_it(admin):
    listing = {"provider": "compatible", "model": "llama3"}
    assert "has no price" in admin.post("/admin/providers/listedmodel/add/", listing).text
    price = Price.objects.create(model="compatible/llama3", input=1, output=2)
    admin.post("/admin/providers/listedmodel/add/", listing)
    assert ListedModel.objects.get().model == price.model

    url = f"/admin/generations/price/{price.pk}/"
    assert admin.post(f"{url}delete/", {"post": "yes"}).status_code == 403
    admin.post(f"{url}change/", {"model": "another", "input": "3", "output": "4"})
    price.refresh_from_db()
    assert (price.model, price.input) == ("compatible/llama3", 3)


def test_staff_create_a_user_who_sets_a_password_through_a_link_that_works_once(admin):
    form = {"username": "luz", "is_staff": "on", "is_superuser": "on"}
    assert "Choose an organization" in admin.post(f"{USERS}add/", form).text
    form["organization"] = Organization.objects.create(name="New").pk
    link = link_in(admin.post(f"{USERS}add/", form, follow=True))
    luz = User.objects.get(username="luz")
    assert not (luz.is_privileged or luz.has_usable_password())
    assert "already exists" in admin.post(f"{USERS}add/", {**form, "username": "LUZ"}).text

    browser = Client()
    browser.post(browser.get(link).url, NEW_PASSWORD)
    assert browser.get("/api/me").json()["username"] == "luz"
    assert not Client().get(link).context["validlink"]


def test_staff_cannot_gain_or_act_on_the_rights_of_staff(admin, staff, superuser, user, make_user):
    colleague = make_user("colleague", is_staff=True)
    form = {"organization": user.organization_id, "is_staff": "on", "is_superuser": "on"}
    for other in (superuser, colleague, staff):
        assert admin.post(f"{USERS}{other.pk}/password-link/").status_code == 403
        edit = admin.post(f"{USERS}{other.pk}/change/", {**form, "username": "taken"})
        assert edit.status_code == 403
        assert "password-link" not in admin.get(f"{USERS}{other.pk}/change/").text
    admin.post(f"{USERS}{user.pk}/change/", {**form, "username": "anita", "is_active": "on"})
    everyone = list(User.objects.values_list("pk", flat=True))
    admin.post(USERS, {"action": "deactivate", "_selected_action": everyone})
    changed = User.objects.get(is_active=False)
    assert (changed.username, changed.is_staff, changed.is_superuser) == ("anita", False, False)


def test_a_link_that_staff_hold_stops_working_when_its_user_is_promoted(admin, superuser, user):
    User.objects.filter(pk=user.pk).update(password="!not set yet")
    link = link_in(admin.post(f"{USERS}{user.pk}/password-link/", follow=True))
    assert Client().get(link).status_code == 302
    form = {"username": "ana", "is_active": "on", "is_superuser": "on"}
    site_as(superuser).post(f"{USERS}{user.pk}/change/", form)
    assert User.objects.get(pk=user.pk).is_staff
    assert not Client().get(link).context["validlink"]


def test_a_superuser_cannot_take_away_their_own_rights(superuser):
    root = site_as(superuser)
    root.post(f"{USERS}{superuser.pk}/change/", {"username": "boss"})
    root.post(USERS, {"action": "deactivate", "_selected_action": superuser.pk})
    assert User.objects.filter(username="boss", is_superuser=True, is_active=True).exists()
