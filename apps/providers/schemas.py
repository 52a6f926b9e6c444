"""Pydantic's JSON schemas, cut down to what a vendor accepts."""

import json
from collections.abc import Collection
from typing import Any

Schema = dict[str, Any]

RANGES = ("minimum", "maximum", "minItems", "maxItems")
_UNDERSTOOD_BY_ALL = ("type", "enum", "description")
_NOT_RULES = ("title", "default", "examples", "discriminator", "required", "$defs")


def adapt(schema: Schema, keep: Collection[str] = ()) -> Schema:
    """The schema with no references, every object closed and every field required.

    A constraint that is not in `keep` moves into the description, where the model still reads it.
    The schema must not be recursive.
    """
    definitions = schema.get("$defs", {})

    def walk(node: Schema) -> Schema:
        if "$ref" in node:
            beside = {word: value for word, value in node.items() if word != "$ref"}
            return walk(definitions[node["$ref"].rpartition("/")[2]] | beside)
        if isinstance(node.get("type"), list):  # LM Studio takes only one type, or anyOf
            return walk(_as_any_of(node))
        adapted: Schema = {}
        hints = []
        for word, value in node.items():
            if word == "properties":
                adapted[word] = {name: walk(field) for name, field in value.items()}
                adapted |= {"required": list(value), "additionalProperties": False}
            elif word in ("anyOf", "oneOf"):
                adapted["anyOf"] = [walk(option) for option in value]
            elif word in ("items", "additionalProperties"):
                adapted.setdefault(word, walk(value) if isinstance(value, dict) else value)
            elif word == "const":
                adapted["enum"] = [value]
            elif word in _UNDERSTOOD_BY_ALL or word in keep:
                adapted[word] = value
            elif word not in _NOT_RULES:
                hints.append(f"({word}: {json.dumps(value, ensure_ascii=False)})")
        if hints:
            adapted["description"] = " ".join([adapted.get("description", ""), *hints]).strip()
        return adapted

    return walk(schema)


def _as_any_of(node: Schema) -> Schema:
    outer = {word: node[word] for word in ("description",) if word in node}
    rules = {word: value for word, value in node.items() if word not in outer}
    if "enum" in rules:
        rules["enum"] = [value for value in rules["enum"] if value is not None]
    options = [({} if kind == "null" else rules) | {"type": kind} for kind in node["type"]]
    return outer | {"anyOf": options}


def is_closed(node: Schema) -> bool:
    """Whether an adapted schema names every field and type, as the vendors' strict modes ask."""
    if "anyOf" in node:
        return all(map(is_closed, node["anyOf"]))
    if node.get("type") == "object":
        return "properties" in node and all(map(is_closed, node["properties"].values()))
    if node.get("type") == "array":
        return is_closed(node.get("items", {}))
    return "type" in node or "enum" in node


def shown_in(system: str, schema: Schema) -> str:
    """The system prompt with the schema, for a server that does not show it to the model."""
    return f"{system}\n\nAnswer in JSON, by this schema: {json.dumps(schema, ensure_ascii=False)}"
