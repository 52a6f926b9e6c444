from django.db import migrations


def fill_keys(apps, schema_editor):
    subtopics = apps.get_model("projects", "Subtopic").objects
    for pk, title in list(subtopics.values_list("pk", "title")):
        subtopics.filter(pk=pk).update(key=" ".join(title.split()).casefold())


class Migration(migrations.Migration):
    dependencies = [("projects", "0002_attempts_and_exercises")]

    operations = [migrations.RunPython(fill_keys, migrations.RunPython.noop)]
