from django.db import connection, models

from apps.accounts.models import Organization
from apps.ops import sequences
from apps.ops.backups.restore import _skip_counted_users
from apps.quotas import counters


def test_a_migration_that_rebuilds_a_table_reuses_no_id(db):
    deleted = Organization.objects.create(name="Gone").pk
    Organization.objects.all().delete()
    column = models.IntegerField(default=1)
    column.set_attributes_from_name("extra")
    with sequences.preserved(), connection.schema_editor() as editor:
        editor.add_field(Organization, column)
        editor.remove_field(Organization, column)
    assert Organization.objects.create(name="New").pk > deleted


def test_after_an_old_backup_nobody_inherits_a_deleted_members_use(user, make_user):
    deleted = user.pk + 1000
    counters.take(counters.Key(user.organization_id, "turns", "2026-03-02", deleted), None, used=5)
    _skip_counted_users()
    assert make_user("ben").pk > deleted
