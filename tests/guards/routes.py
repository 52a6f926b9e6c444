"""Every route with who may use it. One that no area lists fails `test_access.py`."""

import re
from dataclasses import dataclass
from functools import cache

from django.urls import get_resolver

from tests.guards.access import Access
from tests.guards.areas import AREAS

TABLE = {
    access: [route for area in AREAS for route in area.ROUTES.get(access, ())] for access in Access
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
