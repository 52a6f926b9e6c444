"""Static files are versioned, cached and compressed; pages are compressed if free of secrets."""

import gzip
import re

import httpx
import pytest
from django.conf import settings
from django.contrib import messages
from django.contrib.messages.storage.cookie import CookieStorage
from django.templatetags.static import static

from apps.core import markdown, static_files
from apps.core.preloads import with_preloads

GZIP = {"Accept-Encoding": "gzip, deflate, br"}
STATIC = settings.ASSETS_DIR / "static"


@pytest.fixture
def http(server):
    with httpx.Client(base_url=server, trust_env=False) as client:
        yield client


def test_a_versioned_file_is_compressed_and_kept_for_good(http):
    sent = http.get(static("site.js"), headers=GZIP)
    assert sent.content == (STATIC / "site.js").read_bytes()
    assert sent.num_bytes_downloaded < len(sent.content) / 2
    assert sent.headers["Content-Type"] == "text/javascript; charset=utf-8"
    assert "immutable" in sent.headers["Cache-Control"]
    for refusal in ("identity", "gzip;q=0, br"):
        plain = http.get(static("site.js"), headers={"Accept-Encoding": refusal})
        assert plain.num_bytes_downloaded == len(sent.content)


@pytest.mark.parametrize("start", ["/static/", "/static/v-0123456789/"])
def test_a_plain_or_outdated_address_works_and_is_checked_each_time(http, start):
    sent = http.get(f"{start}site.css")
    assert sent.content == (STATIC / "site.css").read_bytes()
    assert sent.headers["Cache-Control"] == "no-cache"
    again = http.get(sent.url, headers={"If-None-Match": sent.headers["ETag"]})
    assert (again.status_code, again.content) == (304, b"")
    assert http.head(sent.url).headers["Content-Length"] == sent.headers["Content-Length"]
    assert http.post(sent.url).status_code == 405
    for name in ("", "vendor", "missing.js", "%2e%2e/manage.py"):
        assert http.get(start + name).status_code == 404


def test_the_version_follows_the_content_alone(tmp_path, monkeypatch):
    def version_with(folder, text):
        (path := tmp_path / folder).write_text(text)
        monkeypatch.setattr(static_files, "files", lambda: {"a.js": path})
        return static_files.version.__wrapped__()

    assert version_with("here", "1") == version_with("there", "1") != version_with("here", "2")


def test_every_font_that_a_stylesheet_names_exists():
    sheets = [sheet for sheet in STATIC.rglob("*.css") if "vendor" not in sheet.parts]
    fonts = [
        sheet.parent / name
        for sheet in sheets
        for name in re.findall(r'url\("([^":]+)"\)', sheet.read_text("utf-8"))
    ]
    assert fonts
    assert [font for font in fonts if not font.is_file()] == []


def test_a_page_names_what_its_scripts_will_fetch():
    def preloaded(html):
        names = re.findall(f'href="{static("")}([^"]+)"', with_preloads(html))
        assert all((STATIC / name).is_file() for name in names)
        return " ".join(names)

    chat = f'<script type="module" src="{static("sessions/chat.js")}"></script>'
    assert "markdown-it.min.js" in preloaded(chat)
    assert "temml" in preloaded(markdown.element("So $x^2$."))
    assert "temml" not in preloaded(markdown.element("It costs $5."))
    assert preloaded("<p>Hello</p>") == ""


def test_a_learners_pages_and_json_are_compressed(site, make_card, project):
    for n in range(5):  # Django pads at random, and a short answer may then not get shorter
        make_card(f"What is 1/2 + {n}?")
    for path in (f"/projects/{project.pk}/cards", f"/api/projects/{project.pk}/cards"):
        assert b"What is 1/2" in gzip.decompress(site.get(path, headers=GZIP).content)
        assert b"What is 1/2" in site.get(path).content


def test_a_response_that_may_hold_a_secret_is_not(site, user):
    user.is_owner = True
    user.save()
    assert site.post("/api/organization/invites", {}, "application/json").status_code == 201
    for path in (
        "/settings/organization",
        "/api/organization/invites",
        "/settings/tokens",
        "/events",
    ):
        response = site.get(path, headers=GZIP)
        assert (response.status_code, response.get("Content-Encoding")) == (200, None)


def test_nor_is_a_page_with_a_notice(site, rf):
    notice = messages.Message(messages.INFO, "/reset/secret")
    site.cookies["messages"] = CookieStorage(rf.get("/"))._encode([notice])
    assert b"/reset/secret" in site.get("/search", headers=GZIP).content
    assert site.get("/search", headers=GZIP)["Content-Encoding"] == "gzip"
