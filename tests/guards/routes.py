"""Who may use each route. A route that is missing here fails `test_access.py`.

A name in braces is one of the things in a `World`. `*` stands for every route with that start.
"""

import re
from dataclasses import dataclass
from enum import Enum
from functools import cache

from django.urls import get_resolver


class Access(Enum):
    PUBLIC = "anyone"
    LINK = "whoever has the secret link"
    SIGNED_IN = "any user, who sees only what is theirs"
    OWNED = "the owner of the object"
    ORGANIZATION = "an owner of an organization, who sees only that one"
    ORGANIZATIONS_OBJECT = "an owner of the organization that has the object"
    STAFF = "staff"
    SUPERUSER = "superusers"
    METRICS = "whoever has the metrics token"


def under(start, endings):
    return [start + ending.removeprefix("~") for ending in endings.split()]


# `~` is the start itself.
EVENT_FILES = "/card.pdf /preview.jpg /event.ics /qr.png"
TABLE = {
    Access.PUBLIC: under(
        "/",
        """healthz readyz login logout language admin/login/ api/schema api/docs
        private/ private/session-prompts.json""",
    ),
    Access.LINK: [
        "/join/{invite_code}",
        "/reset/{reset_user}/{reset_code}",
        *under("/i/{household_code}", f"~ /photos/{{photo}} {EVENT_FILES}"),
    ],
    Access.SIGNED_IN: [
        *under(
            "/",
            """~ admin/logout/ welcome questionnaire projects/new review progress jobs
            events events/new chats chats/imports/new chats/imports/upload private/import""",
        ),
        *under(
            "/settings",
            """/account /account/password /tokens /usage /models /models/choice
            /data /data/export /data/download /data/delete""",
        ),
        *under("/settings/models/{provider}", "/save /test /remove-key"),
        *under(
            "/api",
            """/me /me/export /me/delete /tokens /profile /prompts /providers /jobs /projects
            /sessions /imports /conversations /reviews /reviews/queue /progress /grade /events
            /private/import /vision/analyze""",
        ),
        *under("/api/providers/{provider}", "~ /key /test /connect"),
        *under(
            "/api/ai-generation", "/quota /history /stats /generate /generate-from-design /modify"
        ),
    ],
    Access.OWNED: [
        "/settings/tokens/{token}/revoke",
        "/api/tokens/{token}",
        "/api/ai-generation/history/{generation}",
        *under("/jobs/{job}", "~ /progress /cancel /retry"),
        *under("/api/jobs/{job}", "~ /cancel /retry"),
        # Projects and their tabs
        "/review/{project}",
        *under(
            "/projects/{project}",
            """~ /edit /delete /sessions /syllabus /syllabus/draft /materials /materials/upload
            /cards /cards/new /cards/import /cards/suggest /cards/accept /cards.apkg /cards.txt
            /practice /practice/new /practice/generate /practice/guide /guide.{extension}
            /pronunciation /pronunciation/phrase /pronunciation/attempt
            /mastery /mastery/evidence""",
        ),
        *under(
            "/api/projects/{project}",
            """~ /notes /syllabus /syllabus/draft /materials /passages /plan
            /cards /cards/generate /cards/vocabulary /cards/import /cards/decide
            /cards.apkg /cards.txt /questions /questions/generate /tests /guide /guide.{extension}
            /pronunciation /pronunciation/phrase /mastery /mastery/evidence""",
        ),
        # Sessions
        *under("/sessions/{session}", "~ /changes /end /switch /next-cycle /export /delete"),
        *under(
            "/api/sessions/{session}",
            """~ /open /message /message/stream /retry /retry/stream /stream /stop /messages
            /export /rate /end /next-cycle /switch /switch-recommendation""",
        ),
        # Materials and chats
        *under(
            "/materials/{material}",
            "/pages/{number} /pages/{number}/picture /download /read /delete",
        ),
        *under("/api/materials/{material}", "~ /passages /read"),
        *under("/chats/imports/{import}", "~ /pick /discard /preview/{candidate}"),
        *under("/api/imports/{import}", "~ /conversations /keep"),
        *under(
            "/chats/{conversation}", "~ /messages /analyse /chunks/{number}/retry /start /delete"
        ),
        *under(
            "/api/conversations/{conversation}",
            "~ /messages /estimate /analysis /chunks/{number}/retry /start",
        ),
        # Cards and tests
        "/cards/from/{kind}/{conversation}",
        *under("/cards/{card}", "~ /accept /reject /pause /delete"),
        *under("/api/cards/{card}", "~ /answer"),
        *under("/api/reviews/{review}", "/rate /appeal /undo"),
        *under("/questions/{question}", "~ /delete"),
        "/api/questions/{question}",
        *under("/tests/{test}", "~ /delete /cards"),
        *under("/api/tests/{test}", "~ /submit /cards"),
        "/test-answers/{answer}",
        *under("/api/test-answers/{answer}", "/appeal /mark"),
        # Events
        *under(
            "/events/{event}",
            f"""~ /details /delete /photos /photos/{{photo}} /words /design /colours /preview
            /versions /versions/{{number}} /publish /share /guests /guests/import /guests/export
            {EVENT_FILES}""",
        ),
        *under("/events/{event}/guests/{household}", f"~ /sent {EVENT_FILES}"),
        *under(
            "/api/events/{event}",
            f"""~ /invitation /publish /photos /photos/{{photo}} /versions
            /guests /guests/import /guests/export /guests/totals {EVENT_FILES}""",
        ),
        *under("/api/events/{event}/versions/{number}", "~ /compare/{number} /restore"),
        *under("/api/events/{event}/guests/{household}", f"~ /renew-link {EVENT_FILES}"),
    ],
    Access.ORGANIZATION: [
        *under("/settings/organization", "~ /caps /invites"),
        *under("/api/organization", "~ /stats /members /invites"),
    ],
    Access.ORGANIZATIONS_OBJECT: [
        *under(
            "/settings/organization",
            "/members/{member} /invites/{invite}/revoke /invites/{invite}/qr",
        ),
        *under("/api/organization", "/members/{member} /invites/{invite} /invites/{invite}/qr"),
    ],
    Access.STAFF: ["/admin/*"],
    Access.SUPERUSER: [
        *under("/settings/models", "/local/download /{provider}/address"),
        *under("/api/providers", "/local/download /{provider}/address"),
    ],
    Access.METRICS: ["/metrics"],
}
IN_MIDDLEWARE = {"/healthz", "/readyz", "/metrics"}
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
_PARAMETER = re.compile(r"\(\?P<\w+>[^)]*\)|<[\w:]+>|\{\w+\}")


@dataclass(frozen=True)
class Route:
    template: str
    access: Access
    methods: tuple[str, ...]

    @property
    def is_api(self):
        return self.template.startswith("/api/")

    @property
    def names(self):
        return re.findall(r"\{(\w+)\}", self.template)

    def url(self, ids):
        return self.template.format_map(ids)


def shape_of(template):
    """The route without its parameters' names and types: `/cards/{}`."""
    return re.sub(r"[$^]", "", _PARAMETER.sub("{}", template))


def served():
    """The methods of each route that the site has, by its shape."""
    found = dict.fromkeys(IN_MIDDLEWARE, METHODS)
    for template, view in _patterns(get_resolver().url_patterns, "/"):
        # An API view answers 405 to what it does not define. A page may run for any method.
        api = getattr(view, "cls", None)
        found[shape_of(template)] = tuple(m for m in METHODS if not api or hasattr(api, m.lower()))
    return found


def _patterns(patterns, start):
    for each in patterns:
        if hasattr(each, "url_patterns"):
            yield from _patterns(each.url_patterns, start + str(each.pattern))
        else:
            yield start + str(each.pattern), each.callback


@cache
def classified():
    """The table's routes by their shape, with each `*` spelled out."""
    methods, found = served(), {}
    for access, templates in TABLE.items():
        for template in templates:
            if template.endswith("*"):
                for shape in methods:
                    if shape.startswith(template[:-1]) and shape not in found:
                        found[shape] = Route(shape.replace("{}", "{number}"), access, METHODS[:2])
            else:
                shape = shape_of(template)
                found[shape] = Route(template, access, methods.get(shape, ()))
    return found


def routes(*accesses):
    return [route for route in classified().values() if route.access in accesses]
