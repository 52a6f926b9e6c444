"""No Docker engine runs in the tests, so the files are read instead."""

import re
from ipaddress import ip_network
from pathlib import Path

import yaml
from django.core.management import get_commands, load_command_class

ROOT = Path(__file__).parents[2]
COMPOSE = yaml.safe_load((ROOT / "docker-compose.yml").read_text())
REFERENCE = ROOT / "docs/settings.md"


def test_every_service_is_watched_and_keeps_its_data():
    assert set(COMPOSE["services"]) == {"web", "worker", "beat", "postgres", "redis"}
    for service in COMPOSE["services"].values():
        assert service["healthcheck"]["test"]
        assert service["volumes"][0].partition(":")[0] in COMPOSE["volumes"]
        assert all(port.startswith("127.0.0.1:") for port in service.get("ports", []))


def test_the_services_run_commands_that_exist():
    services = COMPOSE["services"].values()
    lines = [each.get("command", []) for each in services]
    lines += [each["healthcheck"]["test"][1:] for each in services]
    ours = [line[1:] for line in lines if line[:1] == ["peldano"]]
    assert len(ours) == 5
    for name, *args in ours:
        load_command_class("apps.ops", name).create_parser("peldano", name).parse_args(args)


def test_no_password_has_a_default():
    uses = re.findall(r"\$\{\w*PASSWORD(..)", (ROOT / "docker-compose.yml").read_text())
    assert set(uses) == {":?"}


def test_only_the_compose_network_may_name_a_clients_address():
    [network] = COMPOSE["networks"]["default"]["ipam"]["config"]
    trusted = COMPOSE["services"]["web"]["environment"]["PELDANO_TRUSTED_PROXIES"]
    assert trusted.endswith(f":-{ip_network(network['subnet'])}}}")


def test_the_image_does_not_run_as_root():
    assert re.findall(r"^USER (.+)", (ROOT / "Dockerfile").read_text(), re.M) == ["10001"]


def test_the_reference_has_every_setting():
    code = "".join(p.read_text() for d in ("config", "apps") for p in (ROOT / d).rglob("*.py"))
    names = {*re.findall(r"PELDANO_[A-Z_]*[A-Z]\b", code), *re.findall(r'_setting\("(\w+)', code)}
    assert names - set(re.findall(r"`(\w+)`", REFERENCE.read_text())) == set()


def test_the_reference_has_every_command():
    ours = {name for name, app in get_commands().items() if app.startswith("apps.")}
    documented = set(re.findall(r"`peldano \[?(\w+)", REFERENCE.read_text()))
    assert ours - documented - {"makemessages"} == set()
