"""What is formatted as hidden is not read. In each case, 1492 is hidden and 1789 is not."""

import zipfile

import pytest

from tests.materials.test_readers import FILES, text_of
from tests.support.exports import zipped

VANISH = "<w:vanish/>"
WORD_STYLES = "".join(
    f'<w:style w:type="{kind}" w:styleId="{name}"><w:basedOn w:val="{parent}"/>'
    f"<w:rPr>{formats}</w:rPr></w:style>"
    for kind, name, parent, formats in [
        ("paragraph", "Key", "Normal", VANISH),
        ("paragraph", "RedKey", "Key", "<w:b/>"),
        ("paragraph", "OpenKey", "Key", '<w:vanish w:val="0"/>'),
        ("character", "Gap", "", VANISH),
        ("character", "RedGap", "Gap", "<w:b/>"),
    ]
)
ODT_STYLES = (
    '<style:style style:name="RedKey" style:family="paragraph" style:parent-style-name="Key"/>'
) + "".join(
    f'<style:style style:name="{name}" style:family="{family}" style:parent-style-name="{parent}">'
    f"<style:text-properties {formats}/></style:style>"
    for family, name, parent, formats in [
        ("paragraph", "Key", "Standard", 'text:display="none"'),
        ("paragraph", "OpenKey", "Key", 'text:display="true"'),
        ("text", "Gap", "", 'text:display="none"'),
        ("text", "RedGap", "Gap", ""),
    ]
)


def run(content, formats="", kind="w"):
    content = content if "<" in content else f"<{kind}:t>{content}</{kind}:t>"
    return f"<{kind}:r><w:rPr>{formats}</w:rPr>{content}</{kind}:r>"


def paragraph(*runs, style="Normal", mark=""):
    formats = f'<w:pPr><w:pStyle w:val="{style}"/><w:rPr>{mark}</w:rPr></w:pPr>'
    return f"<w:p>{formats}{''.join(runs)}</w:p>"


def fraction(number, formats=""):
    top, bottom = run(number, formats, "m"), run("7", formats, "m")
    return f"<m:oMath><m:f><m:num>{top}</m:num><m:den>{bottom}</m:den></m:f></m:oMath>"


def field(stage, formats=""):
    return run(f'<w:fldChar w:fldCharType="{stage}"/>', formats)


def text_box(content):
    return f"<w:pict><w:txbxContent>{content}</w:txbxContent></w:pict>"


SHOWN, KEY = run("1789"), run("1492")
WORD = {
    "directly": paragraph(run("1492", VANISH), SHOWN),
    "paragraph style": paragraph(KEY, style="Key") + paragraph(SHOWN),
    "inherited": paragraph(KEY, style="RedKey") + paragraph(SHOWN, style="OpenKey"),
    "character style": paragraph(run("1492", '<w:rStyle w:val="RedGap"/>'), SHOWN),
    "shown again": paragraph(KEY, run("1789", '<w:vanish w:val="0"/>'), style="Key"),
    "only the paragraph's mark": paragraph(run("1492", VANISH), SHOWN, mark=VANISH),
    "tracked change": paragraph(
        run("1492", f"{VANISH}<w:rPrChange><w:rPr/></w:rPrChange>"),
        run("1789", f"<w:rPrChange><w:rPr>{VANISH}</w:rPr></w:rPrChange>"),
    ),
    "equation": paragraph(fraction("1492", VANISH), SHOWN),
    "displayed equation": paragraph(f"<m:oMathPara>{fraction('1492')}</m:oMathPara>", style="Key")
    + paragraph(SHOWN),
    "part of an equation": paragraph(
        f"<m:oMath>{run('1789=', kind='m')}{run('1492', VANISH, 'm')}</m:oMath>"
    ),
    "text box": paragraph(run(text_box(paragraph(KEY)), VANISH), SHOWN),
    "after a text box": paragraph(run(text_box(paragraph(KEY))), KEY, style="Key")
    + paragraph(SHOWN),
    "end of a field": paragraph(field("begin"), run("1492", VANISH), field("end", VANISH), SHOWN),
}
ODT = {
    "span": '<text:p>1789<text:span text:style-name="RedGap">1492'
    "<text:span>1492</text:span>1492</text:span></text:p>",
    "paragraph": '<text:p text:style-name="RedKey">1492</text:p>'
    '<text:p text:style-name="OpenKey">1789</text:p>',
    "section": '<text:section text:display="none"><text:p>1492</text:p></text:section>'
    "<text:p>1789</text:p>",
}


@pytest.fixture
def read(tmp_path):
    def text_with(name, *additions):
        with zipfile.ZipFile(FILES / name) as package:
            parts = {each: package.read(each) for each in package.namelist()}
        for part, before, added in additions:
            parts[part] = parts[part].replace(before.encode(), (added + before).encode())
        (path := tmp_path / name).write_bytes(zipped(parts))
        return text_of(path)

    return text_with


@pytest.mark.parametrize("case", WORD)
def test_in_word(read, case):
    styles = ("word/styles.xml", "</w:styles>", WORD_STYLES)
    text = read("pandoc.docx", styles, ("word/document.xml", "</w:body>", WORD[case]))
    assert text.replace(read("pandoc.docx"), "").strip("\n$= ") == "1789"


@pytest.mark.parametrize("case", ODT)
def test_in_open_document(read, case):
    styles = ("styles.xml", "</office:styles>", ODT_STYLES)
    text = read("libreoffice.odt", styles, ("content.xml", "</office:text>", ODT[case]))
    assert text.replace(read("libreoffice.odt"), "").strip() == "1789"
