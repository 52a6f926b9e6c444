import django.db.models.deletion
from django.db import migrations, models

import apps.sessions.models


class Migration(migrations.Migration):
    dependencies = [
        ("projects", "0004_one_subtopic_per_title"),
        ("tutoring", "0002_subtopic_titles"),
    ]

    operations = [
        migrations.AddField(
            model_name="message",
            name="picture",
            field=models.FileField(
                blank=True, db_default="", upload_to=apps.sessions.models.picture_path
            ),
        ),
        migrations.AddField(
            model_name="session",
            name="exercise",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="projects.exercise",
            ),
        ),
        migrations.AddField(
            model_name="session",
            name="focus",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="session",
            name="free_cycles",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="session",
            name="history_from",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="session",
            name="mode",
            field=models.CharField(
                choices=[("lesson", "Lesson"), ("homework", "Homework"), ("talk", "Talk")],
                default="lesson",
                max_length=8,
            ),
        ),
        migrations.AddField(
            model_name="session",
            name="offer_end",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="session",
            name="subtopic",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="+",
                to="projects.subtopic",
            ),
        ),
        migrations.AddField(
            model_name="session",
            name="task",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="session",
            name="task_mistakes",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="session",
            name="unchecked_steps",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="turn",
            name="button",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="turn",
            name="check_result",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="turn",
            name="mistakes",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="turn",
            name="move",
            field=models.CharField(
                blank=True,
                choices=[
                    ("care", "Care"),
                    ("close", "Close"),
                    ("switch", "Switch"),
                    ("challenge", "Challenge"),
                    ("show", "Show"),
                    ("hint", "Hint"),
                    ("respond", "Respond"),
                    ("probe", "Probe"),
                    ("next", "Next"),
                ],
                max_length=9,
            ),
        ),
        migrations.AddField(
            model_name="turn",
            name="subtopic",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="+",
                to="projects.subtopic",
            ),
        ),
        migrations.CreateModel(
            name="WorksheetPage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("picture", models.FileField(upload_to=apps.sessions.models.picture_path)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="projects.project",
                    ),
                ),
            ],
        ),
    ]
