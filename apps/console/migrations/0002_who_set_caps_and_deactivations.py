"""Owners and staff used to write the same columns. The admin's history tells them apart."""

from django.db import migrations

CAPS = {
    "member_turns": "tutor turns a day per member",
    "member_generations": "generations a day per member",
}


def changed_by_staff(apps, model, label):
    entries = apps.get_model("admin", "LogEntry").objects.filter(
        content_type__model=model, change_message__icontains=f'"{label}"'
    )
    return set(entries.values_list("object_id", flat=True))


def separate(apps, schema_editor):
    organizations = apps.get_model("accounts", "Organization").objects
    quotas = apps.get_model("quotas", "Quota").objects
    for name, label in CAPS.items():
        by_staff = changed_by_staff(apps, "quota", label)
        for pk, cap in list(quotas.exclude(**{name: None}).values_list("pk", name)):
            if str(pk) not in by_staff:
                organizations.filter(pk=pk).update(**{name: cap})
                quotas.filter(pk=pk).update(**{name: None})

    by_staff = changed_by_staff(apps, "user", "active")
    inactive = apps.get_model("accounts", "User").objects.filter(is_active=False, is_staff=False)
    inactive.exclude(pk__in=by_staff).update(deactivated_by_owner=True)


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0002_names_links_and_identities"),
        ("admin", "0003_logentry_add_action_flag_choices"),
        ("console", "0001_initial"),
        ("quotas", "0001_initial"),
    ]
    operations = [migrations.RunPython(separate, migrations.RunPython.noop)]
