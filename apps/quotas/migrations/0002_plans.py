from django.db import migrations

PLANS = [
    ("free", "Free", 5, 30, 50, 500, 2),
    ("standard", "Standard", 50, 500, 500, 10_000, 25),
    ("school", "School", 300, 5_000, 5_000, 100_000, 200),
]
FIELDS = (
    *("slug", "name", "daily_generations", "monthly_generations"),
    *("daily_turns", "monthly_turns", "monthly_budget"),
)


def add_plans(apps, schema_editor):
    plans = apps.get_model("quotas", "Plan").objects.using(schema_editor.connection.alias)
    for plan in PLANS:
        plans.create(**dict(zip(FIELDS, plan, strict=True)))


class Migration(migrations.Migration):
    dependencies = [("quotas", "0001_initial")]
    operations = [migrations.RunPython(add_plans, migrations.RunPython.noop)]
