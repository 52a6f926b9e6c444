from concurrent.futures import ThreadPoolExecutor

from django.db import connection

from apps.accounts.models import User
from apps.core.statements import insert, prepared, update
from apps.jobs.models import Job


@prepared
def members(organization_id, *names):
    users = User.objects.select_related("organization").order_by("username")
    return users.filter(organization=organization_id, username__in=names, is_active=True)


def test_a_prepared_query_gives_what_the_queryset_would(user, stranger, django_assert_num_queries):
    with django_assert_num_queries(1):
        [found] = members(user.organization_id, "ana", "otto")
        assert (found.organization, found.date_joined) == (user.organization, user.date_joined)
    assert members(stranger.organization_id, "ana", "otto") == [stranger]
    assert members(user.organization_id, "' OR 1=1 --") == []
    assert members(None, "ana") == members(10**30, "ana") == []


def test_threads_never_get_each_others_rows(user, stranger):
    def look_up(who):
        try:
            return all(members(who.organization_id, who.username) == [who] for _ in range(50))
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(look_up, [user, stranger] * 4))


def test_insert_and_update_store_what_the_orm_reads_back(user):
    job = insert(Job(owner=user, kind="test", payload={"ñ": [1, None]}))
    changes = {"result": {"done": True}, "ended_at": job.created_at}
    assert update(Job, changes, id=job.pk, status="running") == 0
    assert update(Job, changes, id=job.pk, status="pending") == 1
    stored = Job.objects.get(pk=job.pk, lease_until=None)
    assert (stored.payload, stored.result) == (job.payload, {"done": True})
    assert stored.ended_at == stored.created_at == job.created_at
