"""No Docker engine runs in the tests, so the files are read instead."""

import re
import tomllib
from importlib.metadata import distributions
from ipaddress import ip_network
from pathlib import Path

import yaml
from django.core.management import get_commands, load_command_class
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
COMPOSE = yaml.safe_load((ROOT / "docker-compose.yml").read_text())
REFERENCE = ROOT / "docs/reference/settings.md"
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
PINS = [Requirement(line) for line in PYPROJECT["tool"]["uv"]["constraint-dependencies"]]
SDKS = {"anthropic", "openai", "google-genai", "xllamacpp"}


def direct_dependencies():
    project = PYPROJECT["project"]
    groups = [*project["optional-dependencies"].values(), *PYPROJECT["dependency-groups"].values()]
    return [Requirement(line) for lines in [project["dependencies"], *groups] for line in lines]


def operators(requirement):
    return {clause.operator for clause in requirement.specifier}


def pinned_versions(name):
    pins = [pin for pin in PINS if pin.name == canonicalize_name(name)]
    return [clause.version for pin in pins for clause in pin.specifier]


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
        command = load_command_class(get_commands()[name], name)
        command.create_parser("peldano", name).parse_args(args)


def test_no_password_has_a_default():
    uses = re.findall(r"\$\{\w*PASSWORD(..)", (ROOT / "docker-compose.yml").read_text())
    assert set(uses) == {":?"}


def test_only_the_compose_network_may_name_a_clients_address():
    [network] = COMPOSE["networks"]["default"]["ipam"]["config"]
    trusted = COMPOSE["services"]["web"]["environment"]["PELDANO_TRUSTED_PROXIES"]
    assert trusted.endswith(f":-{ip_network(network['subnet'])}}}")


def test_the_image_does_not_run_as_root():
    assert re.findall(r"^USER (.+)", (ROOT / "Dockerfile").read_text(), re.M) == ["10001"]


def test_every_direct_dependency_is_bounded():
    direct = direct_dependencies()
    assert [each.name for each in direct if ">=" not in operators(each)] == []
    assert SDKS - {each.name for each in direct if "<" in operators(each)} == set()


def test_every_direct_dependency_is_pinned_within_its_bounds():
    for each in direct_dependencies():
        versions = pinned_versions(each.name)
        assert versions, f"{each.name} has no pin. Run: python .ci/pin.py"
        assert all(version in each.specifier for version in versions), each


def test_the_pins_are_exact_and_name_no_address():
    assert [str(pin) for pin in PINS if pin.url or operators(pin) != {"=="}] == []
    assert "://" not in str(PYPROJECT["tool"]["uv"])


def test_the_tests_run_on_the_pinned_versions():
    installed = {each.name: each.version for each in distributions()}
    pinned = {name: versions for name in installed if (versions := pinned_versions(name))}
    assert len(pinned) > 100
    assert {name for name, versions in pinned.items() if installed[name] not in versions} == set()


def test_the_image_is_installed_by_uv_beside_the_pins():
    build = (ROOT / "Dockerfile").read_text().split("\nFROM ")[0]
    assert re.search(r"^WORKDIR /source$.*^RUN uv pip install ", build, re.M | re.S)


def test_the_reference_has_every_setting():
    code = "".join(p.read_text() for d in ("config", "apps") for p in (ROOT / d).rglob("*.py"))
    names = {*re.findall(r"PELDANO_[A-Z_]*[A-Z]\b", code), *re.findall(r'_setting\("(\w+)', code)}
    assert names - set(re.findall(r"`(\w+)`", REFERENCE.read_text())) == set()


def test_the_reference_has_every_command():
    ours = {name for name, app in get_commands().items() if app.startswith("apps.")}
    documented = set(re.findall(r"`peldano \[?(\w+)", REFERENCE.read_text()))
    assert ours - documented - {"makemessages"} == set()
