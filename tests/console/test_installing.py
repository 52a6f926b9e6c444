import pytest
from playwright.sync_api import Error, expect

from tests.fixtures.browser import assert_accessible

STORED = """async () => {
  const stored = await Promise.all((await caches.keys()).map((name) => caches.open(name)));
  const requests = (await Promise.all(stored.map((cache) => cache.keys()))).flat();
  return requests.map(({ url }) => new URL(url).pathname);
}"""


def test_the_offline_page_is_the_same_for_everybody(site, client):
    page = client.get("/offline?lang=de")
    assert "Keine Verbindung" in page.text
    assert page.content == site.get("/offline?lang=de").content
    assert not page.cookies


def test_the_site_can_be_installed_and_stores_only_its_offline_page(open_browser, user):
    page = open_browser(user, width=390)
    page.goto("/search")
    page.evaluate("navigator.serviceWorker.ready.then(() => {})")
    page.goto("/search?q=anything")
    assert_accessible(page)
    devtools = page.context.new_cdp_session(page)
    assert devtools.send("Page.getAppManifest")["errors"] == []
    obstacles = devtools.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {obstacle["errorId"] for obstacle in obstacles} <= {"in-incognito"}
    assert [path for path in page.evaluate(STORED) if "/static/" not in path] == ["/offline"]

    page.context.route("**/*", lambda route: route.abort())
    page.goto("/search")
    expect(page.get_by_role("heading")).to_have_text("No connection")
    expect(page.locator(".top")).to_have_css("display", "flex")
    for path in ("/i/code", "/private/"):
        with pytest.raises(Error, match="ERR_FAILED"):
            page.context.new_page().goto(path)


def test_a_script_that_does_not_arrive_or_a_refused_copy_is_reported(page):
    page.route("**/markdown/render*.js", lambda route: route.abort())
    page.goto("/")
    page.evaluate("""() => {
      const main = document.querySelector("main");
      main.insertAdjacentHTML("beforeend", `<markdown-text></markdown-text>
        <input id="link" value="a"><button data-copy="link" data-done="Copied">Copy</button>`);
      document.dispatchEvent(new Event("htmx:load"));
      navigator.clipboard.writeText = () => Promise.reject(new Error("refused"));
      document.execCommand = () => false;
    }""")
    page.get_by_text("Part of this page did not load").wait_for()
    page.locator("[data-copy=link]").click()
    page.get_by_text("did not allow copying").wait_for()
    assert page.locator("[data-copy=link]").inner_text() == "Copy"
