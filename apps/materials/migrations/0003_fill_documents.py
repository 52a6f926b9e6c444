from django.db import migrations

MOVED = ("digest", "kind", "file", "page_count", "passage_count", "pages_without_text")


def give_each_material_a_document(apps, schema_editor):
    """Copies of one file stay apart, since each has passages that stored replies cite."""
    Document = apps.get_model("materials", "Document")
    for material in apps.get_model("materials", "Material").objects.order_by("pk"):
        version = 1 if material.kind == "pdf" else 2  # only PDFs gain from being read again
        material.document = Document.objects.create(
            reader_version=version if material.page_count else 0,
            is_indexed=material.passages.count() == material.passage_count,
            **{name: getattr(material, name) for name in MOVED},
        )
        material.save(update_fields=["document"])
        material.terms.update(document=material.document)
        material.passages.update(document=material.document)
        if material.kind in ("pdf", "jpg"):
            material.passages.filter(end=0).update(by_model=True)


class Migration(migrations.Migration):
    dependencies = [("materials", "0002_documents")]

    operations = [migrations.RunPython(give_each_material_a_document)]
