from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("materials", "0004_require_documents"),
    ]

    operations = [
        migrations.AddField(
            model_name="document",
            name="is_private",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="passage",
            name="former_ids",
            field=models.JSONField(default=list),
        ),
    ]
