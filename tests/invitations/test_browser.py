from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from apps.invitations.choices import Template
from apps.invitations.studio import versions
from apps.invitations.theme import ROLES
from tests.fixtures.browser import assert_accessible, wait_for_jobs
from tests.fixtures.invitations import EVERYTHING, NEXT_YEAR
from tests.support.invitations import GOLD, STYLE, dress, saved, saying


def file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def test_from_a_new_event_to_a_guests_answer(open_browser, user, provider, worker):
    provider.answers(STYLE, about="mood").answers(
        saying("Un vals bajo las estrellas"), about="hero"
    )
    change = {"path": "hero.subtitle", "text": "Un vals con mi abuela"}
    provider.answers({"changes": [change], "reply": "Ya la mencioné."}, about="changes")
    host = open_browser(user, width=390)
    preview = host.frame_locator("iframe")

    host.goto("/events/new")
    host.get_by_text("Or fill in a form").click()
    host.get_by_label("XV años").check()
    host.get_by_label("Language of the invitation").select_option("es")
    host.get_by_label("Name of the event").fill("Sofía")
    host.get_by_label("Date", exact=True).fill(f"{NEXT_YEAR}-06-12")
    host.get_by_label("Time", exact=True).fill("17:00")
    host.get_by_label("Where").fill("Los Arcos")
    host.get_by_label("About the event").fill("Le encanta bailar")
    host.get_by_role("button", name="Start the invitation").click()
    host.get_by_label("A photo to take").set_input_files(file("dress.png", saved(dress())))
    host.get_by_role("button", name="Write my invitation").click()
    expect(preview.get_by_text("Un vals bajo las estrellas")).to_be_visible()
    wait_for_jobs(host)
    host.get_by_label("Ask for a change").fill("Menciona a la abuela")
    host.get_by_role("button", name="Change it").click()
    expect(preview.get_by_text("Un vals con mi abuela")).to_be_visible()
    wait_for_jobs(host)
    assert_accessible(host)

    host.get_by_role("button", name="Publish").click()
    host.get_by_role("link", name="Add your guests").click()
    guests = "Nombre;Pases;Celular\nFamilia Ríos;3 o 4;55 1234 5678".encode()
    host.get_by_label("Your list").set_input_files(file("lista.csv", guests))
    host.get_by_role("button", name="Preview the list").click()
    host.get_by_role("textbox", name="Passes").fill("4")
    host.get_by_role("button", name="Import these guests").click()
    host.get_by_role("link", name="Send the links").click()
    whatsapp = host.get_by_role("link", name="WhatsApp").get_attribute("href")
    host.get_by_role("link", name="Guests", exact=True).click()

    guest = open_browser(width=360)
    guest.goto(parse_qs(urlsplit(whatsapp).query)["text"][0].split()[-1])
    expect(guest.get_by_text("Un vals con mi abuela")).to_be_visible()
    assert guest.evaluate("getComputedStyle(document.body).getPropertyValue('--accent')") == GOLD
    guest.get_by_label("Sí, 3 personas").check()
    guest.get_by_role("button", name="Enviar respuesta").click()
    expect(guest.get_by_text("Quedaron confirmadas 3 personas")).to_be_visible()
    expect(host.get_by_text("3 of 4 confirmed")).to_be_visible()


def test_with_no_model_the_host_edits_with_a_live_preview(open_browser, user, event):
    host = open_browser(user, width=390)
    preview = host.frame_locator("iframe")
    host.goto(f"/events/{event.pk}/words")
    host.get_by_label("Line under the name").fill("Nos vemos en {venue}")
    expect(preview.get_by_text("Nos vemos en Jardín Las Bugambilias")).to_be_visible()
    assert versions.draft_of(event).number == 0
    host.get_by_role("button", name="Save").click()

    host.get_by_label("Take the colours").set_input_files(file("dress.png", saved(dress())))
    host.get_by_role("button", name="Use its colours").click()
    host.get_by_label("Festive").check()
    host.get_by_label("Take the colours").set_input_files(file("dress.png", saved(dress())))
    host.get_by_role("button", name="Use its colours").click()  # and the template stays chosen
    host.get_by_role("button", name=GOLD).click()
    expect(preview.locator(".ribbon")).to_have_css("background-color", "rgb(201, 162, 39)")
    host.get_by_role("button", name="Save").click()

    host.get_by_role("link", name="Details", exact=True).click()
    host.get_by_label("Itinerary").check()
    rows = host.locator("[data-rows=moments]")
    rows.get_by_role("button", name="Add another").click()
    rows.get_by_label("Time").last.fill("21:00")
    rows.get_by_label("What happens").last.fill("Vals")
    host.get_by_role("button", name="Save").click()
    expect(preview.locator(".timeline")).to_have_text("9:00 p.m. Vals")

    host.get_by_role("link", name="Photos", exact=True).click()
    host.get_by_label("Gallery").set_input_files([file(f"{n}.png", saved(dress())) for n in "ab"])
    host.get_by_role("button", name="Upload").last.click()
    expect(host.locator(".album img")).to_have_count(2)


def test_every_template_is_accessible_at_360_px_in_garish_colours(open_browser, make_event):
    event = make_event(**EVERYTHING, name="Maximiliano Quetzalcóatl de la Concepción")
    link = f"/i/{event.households.create(name='Familia Ríos', passes=2).code}"
    garish = dict(zip(ROLES, ("#ff00ff", "#ffff00", "#00ffff", "#00a000", "#ff0000"), strict=True))
    guest = open_browser(width=360)
    for template in Template.values:
        versions.publish(event, versions.edit(event, {}, garish | {"template": template}))
        guest.goto(link)
        assert_accessible(guest)


def test_publishing_saves_what_was_typed(page, event):
    page.goto(f"/events/{event.pk}/details")
    page.get_by_role("textbox", name="Dress code").fill("Black tie")
    page.get_by_role("button", name="Publish").click()
    expect(page.get_by_text("Every guest's link shows this version")).to_be_visible()
    event.refresh_from_db()
    assert (event.is_published, event.dress_code) == (True, "Black tie")
