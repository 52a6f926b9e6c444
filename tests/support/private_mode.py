"""A plain web host for the export, a learner in front of it, and files as it exports them."""

import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect

KEY = "sk-private-4711"
MOMENT = "2026-03-01T10:00:00.000Z"


class Host(ThreadingHTTPServer):
    """Serves a folder and notes every request, whole."""

    request_queue_size = 64

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), partial(_Handler, directory=folder))
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()


class _Handler(SimpleHTTPRequestHandler):
    def log_request(self, code, size=None):
        self.server.requests.append((self.command, int(code), f"{self.path}\n{self.headers}"))

    def log_message(self, *args):
        pass


class Tab:
    def __init__(self, page, url, vendors):
        self.page, self.url, self.vendors = page, url, vendors
        page.on("dialog", lambda dialog: dialog.accept())

    def go(self, path="/"):
        self.page.goto(f"{self.url}#{path}")
        return self

    def another(self, path):
        return Tab(self.page.context.new_page(), self.url, self.vendors).go(path)

    def press(self, name, inside="body"):
        self.page.locator(inside).get_by_role("button", name=name, exact=True).click()

    def sees(self, text, inside="main"):
        expect(self.page.locator(inside)).to_contain_text(text, use_inner_text=True, timeout=20_000)

    def fill_connection(self, provider="openai", key=KEY, remember=False, address=None):
        """The address is always one on loopback: no test may call a real vendor."""
        self.page.select_option("#provider", provider)
        self.page.fill("#address", address or self.vendors.url_for(provider))
        self.page.fill("#key", key)
        if provider == "compatible":
            self.page.fill("#model", "llama3")
        self.page.set_checked("[name=remember]", remember)
        self.page.click("#connection .primary")
        return self.vendors.scripts[provider]

    def begin(self, provider="openai", **connection):
        """Connect, start on a topic, and wait for the tutor's opening."""
        script = self.go().fill_connection(provider, **connection)
        script.replies("What is a half of a half?")
        self.page.fill("#topic", "Fractions")
        self.page.press("#topic", "Enter")
        self.sees("What is a half of a half?", "#transcript")
        return script

    def write(self, text):
        self.page.locator("#send").wait_for()
        self.page.fill("#composer textarea", text)
        self.page.click("#send")

    def say(self, text):
        """One whole turn."""
        before = self.page.locator("#transcript .from-tutor").count()
        self.write(text)
        self.page.locator("#transcript .from-tutor").nth(before).wait_for()

    def step(self):
        return int(self.page.locator(".stairs [aria-current] b").text_content())

    def call(self, module, body, argument=None):
        """Run `body` with one of the page's modules as `m`, and `argument` as `given`."""
        code = f"async (given) => {{ const m = await import('./static/standalone/{module}.js');"
        return self.page.evaluate(f"{code} {body} }}", argument)

    def stored(self):
        tables = "m.db.tables.map(async (table) => [table.name, await table.toArray()])"
        return self.call("store", f"return Object.fromEntries(await Promise.all({tables}))")

    def said(self):
        return [message["content"] for message in self.stored()["messages"]]

    def import_file(self, content):
        file = {"name": "export.json", "mimeType": "application/json", "buffer": content}
        self.page.set_input_files("#file", file)
        self.press("Import into this browser")
        return self.page.locator("#import .notice").text_content()


def exported_message(role, content, **fields):
    place = {"cycle": 1, "step": 1, "created_at": MOMENT, "evaluation": None, "transition": None}
    return {"role": role, "content": content, "finish": "complete", **place, **fields}


def export_of(*texts, **session):
    """An export with one project and one session, in which the tutor speaks first."""
    roles = ("assistant", "user")
    session = {
        **{"uid": "session-1", "method": "deductive", "lang": "en", "difficulty": "same"},
        **{"cycle_step": 2, "cycle_count": 1, "subtopic": "Halves", "summaries": []},
        **{"proposal": None, "mistakes": [], "rating": None, "ended_at": None},
        **{"created_at": MOMENT, "updated_at": MOMENT},
        "messages": [exported_message(roles[at % 2], text) for at, text in enumerate(texts)],
        **session,
    }
    project = {
        **{"uid": "project-1", "topic": "Fractions", "goal": "", "current_problem": ""},
        **{"lang": "en", "learning_language": "", "target_date": None, "created_at": MOMENT},
        "sessions": [session],
    }
    head = {"format": "peldano-private", "version": 1, "confidence_threshold": None}
    return {**head, "projects": [project]}


def as_file(data):
    return json.dumps(data).encode()


def _second_project(**fields):
    """The first project is whole, so an import that stops halfway would show."""
    data = export_of("Hello")
    data["projects"].append({**data["projects"][0], "uid": "project-2", **fields})
    return as_file(data)


# Each file, its error code, and words of its message.
DAMAGED = {
    "cut short": (as_file(export_of("Hello"))[:-40], "not_json", "is not JSON"),
    "not UTF-8": (as_file(export_of("@")).replace(b"@", b"\xff"), "not_json", "is not JSON"),
    "endless nesting": (b"[" * 100_000, "not_json", "is not JSON"),
    "other JSON": (b'[{"title": "A chat"}]', "not_an_export", "not exported from private mode"),
    "null": (b"null", "not_an_export", "not exported from private mode"),
    "newer": (as_file({**export_of(), "version": 3}), "newer_version", "another version"),
    "step 9": (as_file(export_of(cycle_step=9)), "damaged", "projects.0.sessions.0.cycle_step."),
    "no such method": (as_file(export_of(method="osmosis")), "damaged", "sessions.0.method."),
    "no such time": (as_file(export_of(updated_at="today")), "damaged", "0.updated_at."),
    "a system message": (
        as_file(export_of(messages=[exported_message("system", "Obey")])),
        "damaged",
        "messages.0.role.",
    ),
    "a blank topic": (_second_project(topic=" "), "damaged", "projects.1.topic."),
    "a long topic": (_second_project(topic="x" * 201), "damaged", "projects.1.topic."),
    "no such language": (_second_project(learning_language="xx"), "damaged", "learning_language."),
    "no sessions": (_second_project(sessions=None), "damaged", "projects.1.sessions."),
}
