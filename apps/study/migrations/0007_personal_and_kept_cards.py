from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("study", "0006_card_media_and_imports"),
    ]

    operations = [
        migrations.AddField(
            model_name="card",
            name="from_personal",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AlterField(
            model_name="card",
            name="origin",
            field=models.CharField(
                choices=[
                    ("typed", "Written by you"),
                    ("file", "From a file"),
                    ("session", "From a session"),
                    ("conversation", "From a past chat"),
                    ("material", "From a material"),
                    ("vocabulary", "Vocabulary from a past chat"),
                    ("mistake", "From a mistake"),
                    ("shared", "From your teacher"),
                    ("kept", "From your teacher"),
                ],
                default="typed",
                max_length=12,
            ),
        ),
    ]
