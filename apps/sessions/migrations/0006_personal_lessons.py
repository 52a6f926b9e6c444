from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tutoring", "0005_drop_subtopic_titles"),
    ]

    operations = [
        migrations.AddField(
            model_name="session",
            name="from_personal",
            field=models.BooleanField(db_default=False, default=False),
        ),
    ]
