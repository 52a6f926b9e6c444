"""Packages written by Anki's own library."""

import io

from anki.collection import Collection, ExportAnkiPackageOptions
from PIL import Image


def png(colour="blue"):
    file = io.BytesIO()
    Image.new("RGB", (100, 100), colour).save(file, "PNG")
    return file.getvalue()


class Anki:
    def __init__(self, folder, legacy=False):
        self.folder, self.legacy = folder, legacy
        self.collection = Collection(str(folder / "source.anki2"))

    def add(self, *fields, kind="Basic", deck="Spanish", tags=()):
        note = self.collection.new_note(self.collection.models.by_name(kind))
        note.fields[: len(fields)] = fields
        note.tags = list(tags)
        self.collection.add_note(note, self.collection.decks.id(deck))
        return note

    def add_type(self, name, fields, question, answer):
        models = self.collection.models
        model = models.new(name)
        for field in fields:
            models.add_field(model, models.new_field(field))
        models.add_template(model, models.new_template("Card") | {"qfmt": question, "afmt": answer})
        models.add(model)

    def answer(self, note, rating):
        card = note.cards()[0]
        card.start_timer()
        self.collection.sched.answerCard(card, rating)

    def export(self, with_media=True):
        path = self.folder / "deck.apkg"
        options = ExportAnkiPackageOptions(
            with_scheduling=True, with_media=with_media, legacy=self.legacy
        )
        self.collection.export_anki_package(out_path=str(path), options=options, limit=None)
        return path.read_bytes()
