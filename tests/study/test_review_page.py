from playwright.sync_api import expect

from apps.study.models import Card, Review
from tests.fixtures.browser import assert_accessible, second_click


def test_a_whole_review_needs_only_the_keyboard(page, make_card):
    make_card("Half of 8?", "4")
    make_card("The bottom number is the {{c1::denominator}}.", "")
    page.goto("/review")
    assert_accessible(page)
    page.keyboard.type("4\n")
    expect(page.get_by_role("button", name="Good")).to_be_focused()
    assert_accessible(page)
    page.keyboard.press("Enter")

    expect(page.get_by_label("Your answer")).to_be_focused()
    assert "denominator" not in page.content()
    page.keyboard.press("Control+z")
    expect(page.get_by_role("button", name="Good")).to_be_focused()
    page.keyboard.press("4")
    expect(page.get_by_label("Your answer")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(".expected")).to_have_text("denominator")
    page.keyboard.press("3")
    expect(page.get_by_role("heading", name="Done for today")).to_be_visible()
    assert list(Review.objects.order_by("pk").values_list("rating", flat=True)) == [4, 3]


def test_on_a_phone_ratings_are_in_sight_and_a_double_tap_rates_once(open_browser, user, make_card):
    make_card("A long question. " * 100, "4")
    make_card("Half of 8?", "4")
    page = open_browser(user, width=390)
    page.goto("/review")
    page.keyboard.type("4\n")
    good = page.get_by_role("button", name="Good")
    expect(good).to_be_in_viewport(ratio=1)
    # Wherever the next screen puts a button, a second tap on the first one's spot spares it.
    page.evaluate("""() => {
        const tap = (text) => {
            const buttons = [...document.querySelectorAll("#stage button")];
            const button = buttons.find((each) => each.textContent.includes(text));
            const event = new MouseEvent("click", { bubbles: true, cancelable: true, detail: 1 });
            button.dispatchEvent(Object.defineProperty(event, "timeStamp", { value: 0 }));
        };
        tap("Good");
        const swapped = new Promise((done) => addEventListener("htmx:afterSettle", done));
        return swapped.then(() => tap("Undo"));
    }""")
    page.keyboard.type("4\n")
    expect(good).to_be_focused()
    assert list(Review.objects.order_by("pk").values_list("rating", flat=True)) == [3, None]


def test_suggestions_are_decided_in_place_on_a_phone(open_browser, user, project, make_card):
    for number in range(3):
        make_card(f"Twice {number}?", str(2 * number))
    Card.objects.update(status="candidate")
    page = open_browser(user, width=390)
    page.goto(f"/projects/{project.pk}/cards")
    assert_accessible(page)
    page.get_by_role("button", name="Reject").first.click()
    expect(page.get_by_text("Twice 0?")).to_be_hidden()
    second_click(page.get_by_role("button", name="Reject").first)
    page.get_by_role("button", name="Accept", exact=True).first.click()
    expect(page.get_by_text("Twice 1?")).to_be_hidden()
    page.get_by_role("button", name="Accept all").click()
    expect(page.get_by_role("link", name="Review 2 cards")).to_be_visible()


def test_a_verdict_is_announced_although_the_script_for_its_words_does_not_load(page, make_card):
    make_card("Half of 8?", "four")
    page.route("**/speech/segments.js", lambda route: route.abort())
    page.goto("/review")
    page.keyboard.type("four\n")
    expect(page.locator("#said")).to_contain_text("four")
