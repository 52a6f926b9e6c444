from django.db import migrations
from django.db.models import Count


def count_missing_parts(apps, schema_editor):
    jobs = apps.get_model("jobs", "Job").objects.using(schema_editor.connection.alias)
    missing = jobs.filter(parent__status="completed", status__in=["failed", "cancelled"])
    for parent, count in list(missing.values_list("parent").annotate(Count("pk")).order_by()):
        jobs.filter(pk=parent).update(missing_parts=count)


class Migration(migrations.Migration):
    dependencies = [("jobs", "0002_subject_and_waiting")]
    operations = [migrations.RunPython(count_missing_parts, migrations.RunPython.noop)]
