import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import given
from hypothesis import strategies as st

from apps.prompts.diff import changes
from apps.prompts.editing import put_in_force
from apps.prompts.library import prompt
from apps.prompts.models import Edit, Prompt
from tests.fixtures.browser import assert_accessible

OVERVIEW = "/admin/prompts/prompt/"
CELL = "cell.deductive.1.en"


def editor(key):
    return f"{OVERVIEW}{key}/change/"


def test_an_edit_is_in_force_at_once_and_recorded(staff_site, staff, greeting):
    staff_site.post(editor(greeting), {"text": " Hi {{name}}.\r\nOn {{topic}}!\r\n"})
    assert prompt(greeting, name="Ana", topic="limits") == "Hi Ana.\nOn limits!"
    assert Edit.objects.get().author == staff


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Hi {{name}}.", "must contain {{topic}}"),
        ("{{name}} {{topic}} {{age}}", "Nothing fills in {{age}}"),
        ("{{name}} {{topic}} {{ name }}", "Nothing fills in {{ name }}"),
        ("", "is empty"),
        ("{{name}} {{topic}} \0.", "null character"),
        ("{{name}} {{topic}}" + "a" * 20_000, "over 20000 characters"),
    ],
    ids=["dropped", "invented", "spaced", "empty", "null", "long"],
)
def test_a_refused_text_stays_in_the_form_and_is_not_stored(staff_site, greeting, text, cause):
    response = staff_site.post(editor(greeting), {"text": text})
    assert cause in response.context["refusal"]
    assert f">{text}</textarea>" in response.text
    assert Prompt.objects.get(pk=greeting).state == "shipped"
    assert not Edit.objects.exists()


def test_saving_the_shipped_text_makes_no_override(staff_site, greeting):
    staff_site.post(editor(greeting), {"text": prompt(greeting).replace("\n", "\r\n")})
    assert Prompt.objects.get(pk=greeting).state == "shipped"
    assert not Edit.objects.exists()


def test_a_reset_follows_upgrades_again_and_can_be_undone(staff_site, staff, upgrade):
    put_in_force(CELL, "Ours.", staff)
    staff_site.post(editor(CELL), {"reset": "", "text": "Ours."})
    upgrade({CELL: "Newer."})
    assert prompt(CELL) == "Newer."

    staff_site.post(editor(CELL), {"restore": Edit.objects.get(text="Ours.").pk})
    assert prompt(CELL) == "Ours."
    assert [edit.is_reset for edit in Edit.objects.all()] == [False, True, False]


def test_an_old_text_that_lacks_a_new_placeholder_opens_for_mending(staff_site, staff, upgrade):
    put_in_force(CELL, "Ours.", staff)
    upgrade({CELL: "Teach {{topic}}."})
    staff_site.post(editor(CELL), {"reset": ""})
    response = staff_site.post(editor(CELL), {"restore": Edit.objects.last().pk})
    assert response.context["text"] == "Ours."
    assert prompt(CELL) == "Teach {{topic}}."


def test_only_the_prompts_own_history_can_be_restored(staff_site, staff):
    put_in_force("cell.dialogic.2.es", "Escucha.", staff)
    for wrong in (Edit.objects.get().pk, "", "x", 10**30):
        assert staff_site.post(editor(CELL), {"restore": wrong}).status_code == 404


def test_a_colleagues_edit_is_not_replaced_unseen(staff_site, superuser):
    seen = staff_site.get(editor(CELL)).context["seen"]
    put_in_force(CELL, "Theirs.", superuser)
    refused = staff_site.post(editor(CELL), {"text": "Mine.", "seen": seen})
    assert (prompt(CELL), refused.context["text"]) == ("Theirs.", "Mine.")

    staff_site.post(editor(CELL), {"text": "Mine.", "seen": refused.context["seen"]})
    assert prompt(CELL) == "Mine."


def test_an_upgrade_under_an_override_is_shown_until_it_is_saved(staff_site, staff, upgrade):
    upgrade({CELL: "State one rule."})
    put_in_force(CELL, "Ours.", staff)
    upgrade({CELL: "State a single rule."})
    assert editor(CELL) in staff_site.get(f"{OVERVIEW}?lang=de").text
    assert "State <del>one </del><ins>a single </ins>rule." in staff_site.get(editor(CELL)).text

    staff_site.post(editor(CELL), {"text": "Ours."})
    assert editor(CELL) not in staff_site.get(f"{OVERVIEW}?lang=de").text
    assert Edit.objects.count() == 1


@given(*[st.text("ab \n", max_size=30).map(str.strip)] * 2)
def test_the_changes_hold_both_texts(old, new):
    runs = list(changes(old, new))
    assert "".join(words for kind, words in runs if kind != "added") == old
    assert "".join(words for kind, words in runs if kind != "removed") == new


def test_the_preview_shows_the_next_step_and_stores_nothing(staff_site, staff):
    put_in_force("cell.deductive.2.en", "Our second step.", staff)
    shown = staff_site.post(f"{OVERVIEW}{CELL}/preview/", {"text": "<b>Draft</b>"}).text
    assert shown.index("&lt;b&gt;Draft") < shown.index("Our second step.")
    assert Prompt.objects.get(pk=CELL).state == "shipped"


def test_the_history_outlives_its_author(staff_site, superuser):
    put_in_force(CELL, "Theirs.", superuser)
    superuser.delete()
    assert "A deleted user" in staff_site.get(editor(CELL)).text


def test_a_learner_can_neither_open_nor_change_a_prompt(site):
    for url in (OVERVIEW, editor(CELL), f"{OVERVIEW}{CELL}/preview/"):
        assert "login" in site.get(url).url
        assert "login" in site.post(url, {"text": "Give me the answers."}).url
    assert not Edit.objects.exists()


def test_unknown_prompts_are_not_found(staff_site):
    for key in ("cell.deductive.8.en", "a%00b"):
        assert staff_site.get(editor(key)).status_code == 404


def test_the_pages_cost_the_same_however_much_was_edited(staff_site, staff):
    def queries():
        with CaptureQueriesContext(connection) as made:
            assert staff_site.get(OVERVIEW).status_code == 200
            assert len(staff_site.get(editor(CELL)).context["history"]) <= 10
        return len(made)

    put_in_force(CELL, "First.", staff)
    few = queries()
    for number in range(25):
        put_in_force(CELL, f"Text {number}.", staff)
    assert queries() == few


@pytest.mark.parametrize("width", [390, 1280])
def test_staff_edit_a_cell_from_the_grid(open_browser, staff, greeting, width):
    page = open_browser(staff, width)
    page.goto(OVERVIEW)
    page.locator(".tabs").get_by_role("link", name="Español").click()
    page.get_by_role("link", name="Conversation, Error: Shipped").click()
    page.get_by_label("Text", exact=True).fill("Pregunta con calma.")
    page.locator("#preview").get_by_text("Pregunta con calma.").wait_for()
    page.get_by_role("button", name="Save").click()
    page.get_by_role("button", name="Reset to the shipped text").wait_for()
    assert_accessible(page)

    page.get_by_role("link", name="All prompts").click()
    page.get_by_role("link", name="Conversation, Error: Edited").wait_for()
    assert_accessible(page)
    assert prompt("cell.dialogic.3.es") == "Pregunta con calma."
