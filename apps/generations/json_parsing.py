"""Reading JSON out of a model's answer, through fences, prose and small slips."""

import json
from collections.abc import Iterator
from typing import Any, TypeVar

from django.utils.translation import gettext as _
from pydantic import BaseModel, ValidationError

from apps.core.quoting import storable
from apps.generations.call import Unusable

M = TypeVar("M", bound=BaseModel)
_MAX_STARTS = 20


def objects_in(text: str) -> Iterator[dict[str, Any]]:
    """The JSON objects in the text, in order; one that is not well formed is mended."""
    text = text.rpartition("</think>")[2] if text.lstrip().startswith("<think>") else text
    decoder, position = json.JSONDecoder(strict=False), 0
    for _attempt in range(_MAX_STARTS):
        start = text.find("{", position)
        if start < 0:
            return
        try:
            found, position = decoder.raw_decode(text, start)
        except (ValueError, RecursionError):
            yield from _mended(text[start:])
            position = start + 1
        else:
            yield _storable(found)


def read_as(shape: type[M], text: str) -> M:
    """The answer's outermost object as `shape`."""
    problems = ["The answer holds no JSON object."]
    for found in objects_in(text):
        if not found.keys() & shape.model_fields.keys():
            continue
        try:
            return shape.model_validate(found)
        except ValidationError as error:
            problems = [f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:10]]
            break
    raise Unusable(_("The model's answer was not in the form asked for. Try again."), problems)


def _mended(text: str) -> Iterator[dict[str, Any]]:
    import json_repair

    try:
        found = _storable(json_repair.loads(text))
    except (ValueError, RecursionError):
        return
    candidates = found if isinstance(found, list) else [found]
    yield from (candidate for candidate in candidates if isinstance(candidate, dict))


def _storable(value: Any) -> Any:
    if isinstance(value, dict):
        return {storable(key): _storable(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_storable(inner) for inner in value]
    return storable(value) if isinstance(value, str) else value
