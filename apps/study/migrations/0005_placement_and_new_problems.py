from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("study", "0004_fill_subtopics_and_attempts")]

    operations = [
        migrations.RemoveField("card", "subtopic_title"),
        migrations.RemoveField("question", "subtopic_title"),
        migrations.RemoveField("review", "subtopic_title"),
        migrations.RemoveField("practiceanswer", "subtopic_title"),
        migrations.AddIndex(
            "card",
            models.Index(fields=["subtopic", "status"], name="study_card_subtopi_5692bf_idx"),
        ),
        migrations.AddField("practicetest", "placement", models.BooleanField(default=False)),
        migrations.AddField("review", "new_problem", models.BooleanField(default=False)),
        migrations.CreateModel(
            name="NewProblem",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("question", models.TextField()),
                ("answer", models.TextField()),
                ("shown", models.BooleanField(default=False)),
                (
                    "card",
                    models.ForeignKey("study.card", models.CASCADE, related_name="new_problems"),
                ),
            ],
        ),
    ]
