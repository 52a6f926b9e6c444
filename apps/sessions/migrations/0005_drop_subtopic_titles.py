from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("tutoring", "0004_turns_become_attempts"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="session",
            name="subtopic_title",
        ),
        migrations.RemoveField(
            model_name="turn",
            name="subtopic_title",
        ),
    ]
