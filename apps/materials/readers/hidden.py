"""Cutting out what is formatted as hidden: answer keys are, and pupils can read a material."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from apps.materials.readers.elements import attribute, element, word_setting

Tag = re.Match[str]
Style = tuple[str, bool | None]  # its parent, and whether it hides; None leaves it to that

_FORMER_FORMATS = element("w:[rp]PrChange")  # of tracked changes
_PARAGRAPH_FORMATS = re.compile(rf"\s*{element('w:pPr').pattern}")
_RUN_FORMATS = re.compile(
    rf"\s*(?:<m:rPr\s*/>|{element('m:rPr').pattern})?\s*{element('w:rPr').pattern}"
)
_FIELD_MARK = re.compile(r"<w:fldChar\s[^>]*?(?=/?>)")


def shown_in_word(xml: str, styles: dict[str, str]) -> str:
    """A run's own format decides. Without one, its character or paragraph style can hide it."""
    hiding = _hiding(
        {
            name: (word_setting(style, "w:basedOn") or "", _vanishes(style))
            for name, style in styles.items()
        }
    )
    if not hiding and "<w:vanish" not in xml:
        return xml

    def formats(tag: Tag) -> str:
        pattern = _PARAGRAPH_FORMATS if tag["name"] == "w:p" else _RUN_FORMATS
        return found[0] if (found := pattern.match(tag.string, tag.end())) else ""

    def is_hidden(tag: Tag, parents: Sequence[Tag]) -> bool:
        if tag["name"] == "w:p":
            return False
        if (direct := _vanishes(own := formats(tag))) is not None:
            return direct
        paragraph = next((formats(p) for p in reversed(parents) if p["name"] == "w:p"), "")
        return bool(hiding & {word_setting(own, "w:rStyle"), word_setting(paragraph, "w:pStyle")})

    def field_marks(run: str) -> str:  # a field that lost its end would swallow what follows
        return "".join(f"<w:r>{mark}/></w:r>" for mark in _FIELD_MARK.findall(run))

    xml = _cut(_FORMER_FORMATS.sub("", xml), "w:p|w:r|m:r", is_hidden, field_marks)
    # An equation's bars and brackets are in no run.
    return element("m:oMath").sub(lambda e: e[0] if re.search(r"<m:t[\s>]", e[0]) else "", xml)


def shown_in_open_document(xml: str, styles: Sequence[str]) -> str:
    def hiding(family: str) -> set[str]:
        return _hiding(
            {
                attribute(style, "style:name"): (
                    attribute(style, "style:parent-style-name"),
                    {"none": True, "true": False}.get(attribute(style, "text:display")),
                )
                for style in styles
                if attribute(style, "style:family") == family
            }
        )

    paragraphs = hiding("paragraph")
    by_tag = {"text:span": hiding("text"), "text:p": paragraphs, "text:h": paragraphs}

    def is_hidden(tag: Tag, parents: Sequence[Tag]) -> bool:
        if tag["name"] == "text:section":
            return attribute(tag[0], "text:display") == "none"
        return attribute(tag[0], "text:style-name") in by_tag[tag["name"]]

    return _cut(xml, "text:(?:span|p|h|section)", is_hidden)


def _vanishes(formats: str) -> bool | None:
    value = word_setting(_FORMER_FORMATS.sub("", formats), "w:vanish")
    return None if value is None else value not in ("0", "false", "off")


def _hiding(styles: dict[str, Style]) -> set[str]:
    """The styles that hide, and those that inherit it."""
    heirs = defaultdict(list)
    for name, (parent, hides) in styles.items():
        if hides is None:
            heirs[parent].append(name)
    names = [name for name, (_parent, hides) in styles.items() if hides]
    for name in names:
        names.extend(heirs.pop(name, ()))
    return set(names)


def _cut(
    xml: str,
    names: str,
    is_hidden: Callable[[Tag, Sequence[Tag]], bool],
    remains: Callable[[str], str] = lambda _element: "",
) -> str:
    """Without the hidden ones among these elements, which may nest, as in a text box."""
    kept: list[str] = []
    parents: list[Tag] = []
    position, hidden = 0, None
    for tag in re.finditer(rf"<(?P<end>/?)(?P<name>{names})(?:\s[^<>]*)?(?<!/)>", xml):
        if not tag["end"]:
            if not hidden and is_hidden(tag, parents):
                hidden = tag
            parents.append(tag)
        elif parents and (opening := parents.pop()) is hidden:
            kept += [xml[position : opening.start()], remains(xml[opening.start() : tag.end()])]
            position, hidden = tag.end(), None
    return "".join([*kept, xml[position : hidden.start() if hidden else None]])
