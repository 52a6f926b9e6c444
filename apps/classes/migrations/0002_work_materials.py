from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("classes", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="work",
            name="materials",
            field=models.JSONField(default=list),
        ),
    ]
