"""Finding things in the text of an office file's XML."""

import re


def element(tag: str) -> re.Pattern[str]:
    """An element with content, and no other of its kind inside."""
    return re.compile(rf"<{tag}(?:\s[^>]*)?(?<!/)>(?:[^<]++|<(?!/?{tag}[\s>]))*+</{tag}>")


def attribute(xml: str, name: str) -> str:
    found = re.search(rf"""\s{name}=["']([^"']*)""", xml)
    return found[1] if found else ""


def word_setting(xml: str, tag: str) -> str | None:
    """The `w:val` of the first such tag: empty if it has none, and None without the tag."""
    found = re.search(rf"<{tag}[\s/>][^>]*", xml)
    return attribute(found[0], "w:val") if found else None
