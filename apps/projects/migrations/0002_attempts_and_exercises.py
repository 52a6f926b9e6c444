import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Attempt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("lesson", "Lesson"),
                            ("review", "Review"),
                            ("test", "Practice test"),
                            ("placement", "Placement check"),
                        ],
                        max_length=9,
                    ),
                ),
                ("origin_id", models.BigIntegerField()),
                ("answer_id", models.BigIntegerField()),
                ("task", models.CharField(max_length=40)),
                ("url", models.CharField(blank=True, max_length=200)),
                ("question", models.TextField(blank=True)),
                ("words", models.TextField(blank=True)),
                ("mistakes", models.JSONField(default=list)),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("right", "Right"),
                            ("partly", "Partly right"),
                            ("wrong", "Wrong"),
                            ("unchecked", "Not checked"),
                        ],
                        max_length=9,
                    ),
                ),
                ("aided", models.BooleanField(default=False)),
                ("delayed", models.BooleanField(default=False)),
                ("latest_review", models.BooleanField(default=False)),
                ("overruled", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Exercise",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("sheet", models.PositiveIntegerField(default=1)),
                ("text", models.TextField(max_length=2000, verbose_name="exercise")),
                ("done", models.BooleanField(default=False)),
                ("helped", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ["sheet", "id"],
            },
        ),
        migrations.AlterModelOptions(
            name="subtopic",
            options={"ordering": ["-listed", "position", "id"]},
        ),
        migrations.AddField(
            model_name="profile",
            name="answered_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="project",
            name="tutor_note",
            field=models.TextField(blank=True, max_length=2000, verbose_name="note to the tutor"),
        ),
        migrations.AddField(
            model_name="subtopic",
            name="key",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="subtopic",
            name="level",
            field=models.CharField(
                choices=[
                    ("new", "Not started"),
                    ("practised", "Practised"),
                    ("shown", "Shown"),
                    ("retained", "Retained"),
                ],
                default="new",
                max_length=9,
            ),
        ),
        migrations.AddField(
            model_name="subtopic",
            name="listed",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="subtopic",
            name="needs_work",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="subtopic",
            name="provisional",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="subtopic",
            name="step",
            field=models.PositiveSmallIntegerField(
                choices=[
                    (1, "Input"),
                    (2, "Attempt"),
                    (3, "Error"),
                    (4, "Feedback"),
                    (5, "Adapt"),
                    (6, "Repeat"),
                    (7, "Integrate"),
                ],
                default=1,
            ),
        ),
        migrations.AddField(
            model_name="subtopic",
            name="unchecked_steps",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="attempt",
            name="subtopic",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="attempts",
                to="projects.subtopic",
            ),
        ),
        migrations.AddField(
            model_name="exercise",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="exercises",
                to="projects.project",
            ),
        ),
        migrations.AddIndex(
            model_name="attempt",
            index=models.Index(
                fields=["subtopic", "created_at", "id"], name="projects_at_subtopi_2cabc6_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="attempt",
            index=models.Index(
                fields=["subtopic", "outcome", "delayed", "latest_review"],
                name="projects_at_subtopi_71dba6_idx",
            ),
        ),
        migrations.AddIndex(
            model_name="attempt",
            index=models.Index(
                fields=["origin", "origin_id"], name="projects_at_origin_df1a8c_idx"
            ),
        ),
        migrations.AddConstraint(
            model_name="attempt",
            constraint=models.UniqueConstraint(
                fields=("origin", "answer_id"), name="one_attempt_per_answer"
            ),
        ),
    ]
