"""What the patterns of every kind of claim share. They read folded text."""

import re
from collections.abc import Callable, Hashable

Match = re.Match[str]
Readings = set[Hashable]
Pattern = tuple[str, Callable[[Match], Readings]]  # its group `it`, if any, is the claim

TAKEN = "\0"  # stands for each character of a claim that an earlier pattern found

# After a number, this shows that it counts nothing: "a las cinco en el jardín" is a time, and
# "a las dos familias" is not.
NO_NOUN = (
    r"(?=\s*(?:$|[^\w\s-])|\s(?:-|horas|en|del?|el|las?|los|les|y|para|con|nos|se|te|es|hasta|por"
    r"|o|puntual\w*|or|if|this|prompt|herum|oder"
    r"|in|on|at|for|and|we|the|with|so|to|till?|until|tonight|sharp|onwards?|per|each"
    r"|from|followed|under|inside|outside|tras"
    r"|im|am|an|auf|bei|beim|bis|und|mit|pro|da|hier|dort|ist|sind|wird|gibt|geht|beginn\w+)\b)"
)
