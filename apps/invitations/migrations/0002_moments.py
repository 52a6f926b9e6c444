import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("invitations", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="event",
            name="confirmed",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="event",
            name="former_facts",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="event",
            name="last_moment_number",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="event",
            name="published_language",
            field=models.CharField(
                blank=True,
                choices=[("en", "English"), ("es", "Español"), ("de", "Deutsch")],
                max_length=2,
            ),
        ),
        migrations.AddField(
            model_name="event",
            name="questions",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="event",
            name="reminder_message",
            field=models.TextField(blank=True, max_length=600, verbose_name="Reminder message"),
        ),
        migrations.AddField(
            model_name="event",
            name="sequence",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="event",
            name="times_to_check",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="household",
            name="answers",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="household",
            name="arrived",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="household",
            name="arrived_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="household",
            name="imported",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="household",
            name="reminded_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="household",
            name="table",
            field=models.CharField(blank=True, max_length=20, verbose_name="table"),
        ),
        migrations.AddField(
            model_name="moment",
            name="address",
            field=models.CharField(blank=True, max_length=250, verbose_name="street address"),
        ),
        migrations.AddField(
            model_name="moment",
            name="kind",
            field=models.CharField(
                choices=[
                    ("venue", "The whole event"),
                    ("ceremony", "Ceremony"),
                    ("reception", "Reception"),
                ],
                default="venue",
                max_length=10,
                verbose_name="used for",
            ),
        ),
        migrations.AddField(
            model_name="moment",
            name="map_url",
            field=models.CharField(
                blank=True,
                max_length=1000,
                validators=[
                    django.core.validators.URLValidator(
                        ["http", "https"], message="A link must start with http:// or https://."
                    )
                ],
                verbose_name="link to a map",
            ),
        ),
        migrations.AddField(
            model_name="moment",
            name="number",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="moment",
            name="place_name",
            field=models.CharField(blank=True, max_length=150, verbose_name="name of the place"),
        ),
        migrations.AddField(
            model_name="photo",
            name="focus_x",
            field=models.PositiveSmallIntegerField(
                default=50, validators=[django.core.validators.MaxValueValidator(100)]
            ),
        ),
        migrations.AddField(
            model_name="photo",
            name="focus_y",
            field=models.PositiveSmallIntegerField(
                default=30, validators=[django.core.validators.MaxValueValidator(100)]
            ),
        ),
        migrations.AddField(
            model_name="version",
            name="languages",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="version",
            name="suspects",
            field=models.JSONField(default=list),
        ),
        migrations.AlterField(
            model_name="moment",
            name="event",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="moments",
                to="invitations.event",
            ),
        ),
        migrations.AlterField(
            model_name="moment",
            name="time",
            field=models.TimeField(blank=True, null=True, verbose_name="time"),
        ),
        migrations.AlterField(
            model_name="moment",
            name="title",
            field=models.CharField(blank=True, max_length=120, verbose_name="what happens"),
        ),
    ]
