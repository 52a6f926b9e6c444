from io import StringIO

import pytest
from django.core.checks import run_checks
from django.core.management import CommandError, call_command

from apps.core.secrets import new_secret
from apps.generations.models import Generation
from apps.providers import editing
from apps.providers.credentials import Source
from apps.providers.registry import provider_named
from tests.fixtures.redis import free_port


def doctor(*args):
    """Whether it passed, and what it said."""
    out = StringIO()
    try:
        call_command("doctor", *args, stdout=out)
    except CommandError:
        return False, out.getvalue()
    return True, out.getvalue()


def test_a_provider_is_called_only_when_asked_and_then_through_the_ledger(user, provider):
    passed, said = doctor()
    assert passed
    assert "openai (" in said
    assert "test-key" not in said
    assert provider.requests == []

    assert "answered" in doctor("--call")[1]
    assert [call.purpose for call in Generation.objects.all()] == ["connection_test"] * 2


def test_a_refused_key_is_named_and_remembered(user, provider):
    provider.fails(failure="bad_key")
    passed, said = doctor("--call")
    assert not passed
    assert "did not accept the key" in said
    assert "did not accept the key" in doctor()[1]


def test_an_address_where_nothing_answers_fails(db, provider, monkeypatch):
    monkeypatch.setenv("PELDANO_OPENAI_BASE_URL", f"http://127.0.0.1:{free_port()}/v1")
    passed, said = doctor("--only", "providers")
    assert not passed
    assert "nothing answers at 127.0.0.1" in said


def test_an_organizations_key_is_listed_until_the_fernet_key_is_lost(superuser, vendors, settings):
    vendors.connect("openai", key="")
    editing.store_key(superuser, provider_named("openai"), "sk-of-the-class", Source.ORGANIZATION)
    assert "key of “Class 3B”" in doctor()[1]

    for lost, remedy in [(new_secret(), "Put back the fernet.key"), ("garbled", "your backup")]:
        settings.FERNET_KEYS = [lost]
        passed, said = doctor()
        assert not passed
        assert remedy in said


def test_redis_without_a_worker_fails(db, settings, redis_server):
    settings.REDIS_URL = redis_server.url
    passed, said = doctor("--only", "queue", "cache")
    assert not passed
    assert "Run: peldano worker" in said
    assert "In Redis" in said


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("CONFIDENCE_THRESHOLD", 60, "PELDANO_CONFIDENCE_THRESHOLD cannot be 60"),
        ("CONFIDENCE_THRESHOLD", float("nan"), "cannot be nan"),
        ("MAX_CYCLES", 0, "PELDANO_MAX_CYCLES cannot be 0"),
        ("PROVIDER_ORDER", ["claude", "opneai"], "“opneai”, which is no provider"),
        ("REDIS_URL", "localhost:6379", "not a Redis address"),
        ("FERNET_KEYS", ["hunter2"], "does not hold a Fernet key"),
    ],
)
def test_bad_configuration_is_a_system_check(settings, name, value, said):
    assert run_checks(tags=["peldano"]) == []
    setattr(settings, name, value)
    [problem] = run_checks(tags=["peldano"])
    assert said in problem.msg
    assert problem.hint


@pytest.mark.processes
def test_a_new_folder_is_healthy_and_stays_new(install):
    site = install()
    assert "No shared model is connected" in site.run("doctor")
    assert not (site.data / "peldano.sqlite3").exists()


@pytest.mark.processes
def test_servers_that_are_down_are_named_without_a_traceback_or_a_password(install):
    site = install(
        DATABASE_URL=f"postgres://school:hunter2@127.0.0.1:{free_port()}/peldano",
        REDIS_URL=f"redis://:hunter2@127.0.0.1:{free_port()}/0",
    )
    examined = site.attempt("doctor")
    assert examined.returncode == 1
    assert examined.stderr == "CommandError: To be mended: database, queue, cache.\n"
    assert examined.stdout.count("To mend:") == 4
    assert "hunter2" not in examined.stdout

    for command in ("serve", "migrate"):
        refused = site.attempt(command)
        [line] = refused.stderr.splitlines()
        assert refused.returncode == 1
        assert line.startswith("peldano: PostgreSQL cannot be used")
        assert "hunter2" not in line


@pytest.mark.processes
def test_an_https_address_is_all_that_a_deployment_needs(install):
    site = install(PELDANO_BASE_URL="https://learn.example.org")
    assert "no issues" in site.run("check", "--deploy", "--fail-level", "WARNING")
