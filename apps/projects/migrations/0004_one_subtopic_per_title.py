from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("projects", "0003_subtopic_keys"),
    ]

    operations = [
        migrations.AddConstraint(
            model_name="subtopic",
            constraint=models.UniqueConstraint(
                fields=("project", "key"), name="one_subtopic_per_title"
            ),
        ),
    ]
