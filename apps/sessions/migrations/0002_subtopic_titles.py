from django.db import migrations


class Migration(migrations.Migration):
    """Frees the name `subtopic` for the foreign key."""

    dependencies = [("tutoring", "0001_initial")]

    operations = [
        migrations.RenameField("session", "subtopic", "subtopic_title"),
        migrations.RenameField("turn", "subtopic", "subtopic_title"),
    ]
