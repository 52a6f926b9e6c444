"""Every string of the interface has one translation in each language."""

import gettext
import io
import os
import re
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest
from babel.messages.pofile import read_po

from tests.fixtures.browser import need

ROOT = Path(__file__).parents[2]
PLACEHOLDER = re.compile(r"%\(\w+\)[\d.]*[a-z]|%[sd]|\{\w*\}|</?\w+")
each_language = pytest.mark.parametrize("language", ["es", "de"])


def catalogues(language, root=ROOT):
    return sorted(root.glob(f"apps/*/locale/{language}/LC_MESSAGES/django.po"))


def forms(text):
    return (text,) if isinstance(text, str) else tuple(text)


def entries(language, root=ROOT):
    """The translation's forms, by app, context and the source's forms. A fuzzy one is empty."""
    found = {}
    for path in catalogues(language, root):
        for entry in read_po(io.BytesIO(path.read_bytes())):
            if entry.id:
                key = (path.parts[-5], entry.context or "", forms(entry.id))
                found[key] = ("",) if entry.fuzzy else forms(entry.string)
    return found


@pytest.fixture(scope="module")
def in_source(tmp_path_factory):
    """What `makemessages` finds, run on a copy."""
    need(shutil.which("xgettext"), "No gettext on the PATH.")
    copy = tmp_path_factory.mktemp("source")
    for folder in ("apps", "templates"):
        ignored = shutil.ignore_patterns("__pycache__", "locale")
        shutil.copytree(ROOT / folder, copy / folder, ignore=ignored)
    command = [sys.executable, ROOT / "manage.py", "makemessages", "--locale", "es"]
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "config.settings"}
    subprocess.run(command, cwd=copy, env=environment, check=True)
    return entries("es", copy).keys()


@each_language
def test_the_catalogues_hold_the_strings_of_the_source(language, in_source):
    listed = entries(language).keys()
    assert len(in_source) > 500
    assert sorted(in_source - listed) == [], "Run `python manage.py makemessages`."
    assert sorted(listed - in_source) == [], "Run `python manage.py makemessages`."


@each_language
def test_every_string_is_translated(language):
    assert [key for key, texts in entries(language).items() if not all(texts)] == []


@each_language
def test_translations_keep_their_placeholders_and_tags(language):
    def fits(sources, texts):
        found = [set(PLACEHOLDER.findall(text)) for text in texts]
        wanted = [set(PLACEHOLDER.findall(source)) for source in sources]
        if len(sources) == 1:
            return found == wanted
        # A singular may spell out "one", or not.
        return len(found) == 2 and found[0] <= wanted[0] | wanted[1] and found[1] == wanted[1]

    translated = {key: texts for key, texts in entries(language).items() if all(texts)}
    assert [key for key, texts in translated.items() if not fits(key[2], texts)] == []


@each_language
def test_the_compiled_catalogues_are_current(language):
    need(shutil.which("msgfmt"), "No gettext on the PATH.")

    def read(compiled):
        return gettext.GNUTranslations(io.BytesIO(compiled))._catalog | {"": None}

    stale = []
    for path in catalogues(language):
        command = ["msgfmt", "--check-format", "--output-file=-", path]
        fresh = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
        shipped = path.with_suffix(".mo")
        if not shipped.exists() or read(shipped.read_bytes()) != read(fresh):
            stale.append(path.parts[-5])
    assert stale == [], "Run `python manage.py compilemessages`."


@each_language
def test_apps_agree_on_the_strings_that_they_share(language):
    """Django merges the catalogues, so one app's translation would show in the other's pages."""
    versions = defaultdict(dict)
    for (app, context, sources), texts in entries(language).items():
        if all(texts):
            versions[context, sources][app] = texts
    assert {key: apps for key, apps in versions.items() if len({*apps.values()}) > 1} == {}
