"""How private mode looks: replies, the answer box, and its languages."""

from playwright.sync_api import expect

from tests.fixtures.browser import assert_accessible
from tests.fixtures.learning import verdict
from tests.support.private_mode import Tab


def test_the_answer_box_keeps_text_exact_and_takes_maths_code_and_a_picture(publish):
    tab = publish(width=390)
    script, page = tab.begin().answers(verdict(False), times=None), tab.page
    box = page.locator("#composer textarea")
    box.fill("so 3")
    tab.press("Maths symbols")
    tab.press("Fraction")
    page.keyboard.type("4")
    tab.press("Next place in the formula")
    expect(page.locator(".answer-preview mfrac")).to_have_text("34")
    tab.press("Maths symbols")
    tab.press("Write code", "answer-tools")
    for key in ("Tab", "a", "Enter", "b"):
        page.keyboard.press(key)
    expect(box).to_have_value("so $\\frac{3}{4}$\n```\n    a\n    b\n```")
    expect(box).to_have_attribute("autocorrect", "off")

    tab.press("Draw a sketch")
    page.locator(".sketch canvas").click()
    tab.press("Attach the sketch")
    expect(page.locator(".answer-picture img")).to_be_visible()
    assert_accessible(page)
    tab.say("    x = 1\n")
    assert tab.said()[1] == "    x = 1\n"
    assert [len(asked.images) for asked in script.requests[1:]] == [1, 1]
    expect(page.locator(".message-picture")).to_be_visible()
    expect(page.locator(".answer-picture")).to_be_hidden()

    page.set_input_files("[name=file]", {"name": "a.png", "mimeType": "image/png", "buffer": b"x"})
    tab.sees("not a picture", ".answer-notice")


def test_a_reply_is_rendered_and_can_neither_run_nor_load_anything(tab, host):
    script = tab.begin()
    script.replies(
        "**Bold** $x^2$ costs $5 or $6.\n$$\na\n- b\n$$\n```python\nprint('<b>')\n```\n"
        "| a |\n|:-:|\n| 1 |\n\n<img src=leak onerror=alert(1)> ![x](leak.png) [a](leak) "
        "[b](javascript:alert(1)) $\\href{javascript:alert(1)}{c}$ $\\includegraphics{leak}$"
    )
    tab.say("<i>Mine</i>")
    reply = tab.page.locator("#transcript .from-tutor").last
    for selector, count in [("strong", 1), ("math", 2), ("pre .hljs-string", 1), ("td", 1)]:
        expect(reply.locator(selector)).to_have_count(count)
    expect(tab.page.locator("#transcript").locator("img, a, i, li, [href]")).to_have_count(0)
    tab.sees("costs $5 or $6.")
    assert not any("leak" in whole for _, _, whole in host.requests)


def test_the_site_serves_it_in_the_learners_language_on_a_phone(open_browser, server, vendors):
    tab = Tab(open_browser(width=390, locale="es-MX"), f"{server}/private/", vendors).go()
    tab.sees("Un tutor que se queda en tu navegador")
    assert_accessible(tab.page)
    script = tab.fill_connection()
    tab.page.get_by_role("link", name="Elige una meta").click()
    tab.page.fill("#id_topic", "Brüche")
    tab.page.select_option("#id_lang", "de")
    tab.page.select_option("#id_method", "inductive")
    tab.page.press("#id_topic", "Enter")
    tab.page.locator("#transcript .from-tutor").wait_for()
    assert "German" in script.requests[0].system
    assert_accessible(tab.page)
    tab.go("/settings").page.select_option("#language", "de")
    tab.page.click("#preferences button")
    tab.sees("Alles vergessen")
    assert_accessible(tab.page)
    assert tab.page.locator("a[href='/private/import']").is_visible()


def test_without_scripts_there_is_no_form_to_submit(publish):
    page = publish(java_script_enabled=False).go().page
    assert page.locator("form, input, textarea").count() == 0
    assert "needs JavaScript" in page.locator("main").text_content()
