from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("study", "0007_personal_and_kept_cards"),
    ]

    operations = [
        migrations.AlterField(
            model_name="practiceanswer",
            name="decided_by",
            field=models.CharField(
                choices=[
                    ("rules", "checked by rules"),
                    ("model", "checked by the model"),
                    ("none", "graded by you"),
                    ("teacher", "decided by your teacher"),
                ],
                default="none",
                max_length=7,
            ),
        ),
        migrations.AlterField(
            model_name="review",
            name="decided_by",
            field=models.CharField(
                choices=[
                    ("rules", "checked by rules"),
                    ("model", "checked by the model"),
                    ("none", "graded by you"),
                    ("teacher", "decided by your teacher"),
                ],
                default="none",
                max_length=7,
            ),
        ),
    ]
