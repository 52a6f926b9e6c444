from django.db import migrations, models
from django.db.models import CASCADE, PROTECT, SET_NULL

import apps.materials.models

KINDS = [
    ("pdf", "PDF"),
    ("docx", "Word"),
    ("pptx", "PowerPoint"),
    ("odt", "OpenDocument"),
    ("odp", "OpenDocument slides"),
    ("epub", "EPUB"),
    ("html", "Web page"),
    ("mhtml", "Web page"),
    ("md", "Markdown"),
    ("txt", "Plain text"),
    ("jpg", "Photo"),
]


def to_document(on_delete, related_name, **options):
    return models.ForeignKey(
        "materials.document", on_delete, null=True, related_name=related_name, **options
    )


class Migration(migrations.Migration):
    dependencies = [("jobs", "0001_initial"), ("materials", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="Document",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(db_index=True, max_length=64)),
                ("kind", models.CharField(choices=KINDS, max_length=5)),
                ("file", models.FileField(upload_to=apps.materials.models._stored_name)),
                ("job", models.ForeignKey("jobs.job", SET_NULL, null=True, related_name="+")),
                ("reader_version", models.PositiveSmallIntegerField(default=0)),
                ("is_indexed", models.BooleanField(default=True)),
                ("lang", models.CharField(blank=True, max_length=2)),
                ("page_count", models.PositiveIntegerField(default=0)),
                ("passage_count", models.PositiveIntegerField(default=0)),
                ("pages_without_text", models.JSONField(default=list)),
                ("unreliable_pages", models.JSONField(default=list)),
                ("pictures", models.JSONField(default=dict)),
            ],
        ),
        migrations.AddField("material", "document", to_document(PROTECT, "materials")),
        migrations.AddField(
            "passage", "document", to_document(CASCADE, "passages", db_index=False)
        ),
        migrations.AddField("term", "document", to_document(CASCADE, "terms", db_index=False)),
        migrations.AddField("passage", "by_model", models.BooleanField(default=False)),
        migrations.AddField("passage", "is_replaced", models.BooleanField(default=False)),
    ]
