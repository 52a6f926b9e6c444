from django.db import migrations, models

FILED = ("card", "question", "review", "practiceanswer")


def subtopic(related_name="+", **options):
    return models.ForeignKey(
        "projects.subtopic", models.RESTRICT, null=True, related_name=related_name, **options
    )


class Migration(migrations.Migration):
    dependencies = [("projects", "0004_one_subtopic_per_title"), ("study", "0002_can_retry")]

    operations = [
        migrations.RemoveIndex("card", "study_card_project_129aa4_idx"),
        migrations.RemoveIndex("review", "rated_reviews"),
        migrations.RemoveIndex("review", "passed_reviews"),
        migrations.RemoveIndex("review", "forgotten_reviews"),
        *(migrations.RenameField(model, "subtopic", "subtopic_title") for model in FILED),
        migrations.AddField("card", "subtopic", subtopic("cards", db_index=False)),
        migrations.AddField("question", "subtopic", subtopic()),
        migrations.AddField("review", "subtopic", subtopic()),
        migrations.AddField("practiceanswer", "subtopic", subtopic()),
    ]
