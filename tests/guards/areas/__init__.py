"""One module for each part of the site.

`ROUTES` says who may use each of its routes: a name in braces is one of the things in a `World`,
and `*` stands for every route with that start. `build` makes those things and returns their ids.
"""

from importlib import import_module

# In the order in which they are built: a later one may use the ids of an earlier one.
_NAMES = "lessons materials cards reviews speech chats invitations private classes gateway accounts"
AREAS = [import_module(f"{__name__}.{name}") for name in _NAMES.split()]
