from django.db import migrations, models
from django.db.models import CASCADE, PROTECT

MOVED = ("digest", "kind", "file", "page_count", "passage_count", "pages_without_text")


def to_document(on_delete, related_name, **options):
    return models.ForeignKey("materials.document", on_delete, related_name=related_name, **options)


class Migration(migrations.Migration):
    dependencies = [("materials", "0003_fill_documents")]

    operations = [
        migrations.RemoveConstraint("material", "one_copy_per_project"),
        migrations.RemoveConstraint("term", "one_row_per_term"),
        migrations.RemoveIndex("passage", name="materials_p_materia_7bcd30_idx"),
        migrations.AlterModelOptions("passage", {"ordering": ["document_id", "page", "id"]}),
        migrations.RemoveField("passage", "material"),
        migrations.RemoveField("term", "material"),
        *(migrations.RemoveField("material", name) for name in MOVED),
        migrations.AlterField("material", "document", to_document(PROTECT, "materials")),
        migrations.AlterField(
            "passage", "document", to_document(CASCADE, "passages", db_index=False)
        ),
        migrations.AlterField("term", "document", to_document(CASCADE, "terms", db_index=False)),
        migrations.AddIndex(
            "passage", models.Index(fields=["document", "page"], name="passages_of_a_page")
        ),
        migrations.AddConstraint(
            "material", models.UniqueConstraint("project", "document", name="once_per_project")
        ),
        migrations.AddConstraint(
            "term", models.UniqueConstraint(fields=["document", "term"], name="once_per_term")
        ),
    ]
