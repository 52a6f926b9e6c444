"""The examination of the providers that users share: the operator's, and each organization's."""

import socket
from collections.abc import Iterator
from datetime import timedelta
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

from django.conf import settings
from django.utils import timezone

from apps.accounts.models import User
from apps.console.connections.connect import try_route
from apps.core.errors import AppError
from apps.generations.models import Generation, Status
from apps.generations.prices import tariff_for
from apps.ops.doctor.finding import Finding, failed, ok, warning
from apps.providers import breaker, credentials
from apps.providers.credentials import InForce, Source
from apps.providers.models import Connection
from apps.providers.registry import providers
from apps.providers.types import Route


def examine(has_tables: bool, call: bool) -> Iterator[Finding]:
    try:
        shared = list(_shared(has_tables))
    except AppError as error:
        yield failed(error.detail, f"Correct {settings.SECRETS_FILE}.")
        return
    for connected, user in shared:
        assert connected.route
        name = _name(connected, user)
        if fault := _unreachable(connected):
            yield failed(f"{name}: {fault}", "Start that server, or correct its address.")
        elif call:
            yield _called(name, connected.route, user)
        else:
            yield ok(f"{name} is set. Add --call to try it with two short, paid calls.")
        if has_tables:
            yield from _troubles(name, connected.route, recent=not call)
    if not shared:
        yield warning(
            "No shared model is connected.",
            f"Connect one at {settings.BASE_URL}/welcome, set a key such as "
            "PELDANO_OPENAI_API_KEY, or run: peldano model pull",
        )


def _shared(has_tables: bool) -> Iterator[tuple[InForce, User | None]]:
    """Each connected provider, with a user in whose name it can be called."""
    people = User.objects.filter(is_active=True).order_by("-is_superuser", "-is_owner", "pk")
    site, anyone = (credentials.stored_for(None), people.first()) if has_tables else ({}, None)
    for about in providers().values():
        if (connected := credentials.in_force(about, site)).route:
            yield connected, anyone
    stored = Connection.objects.exclude(organization=None).exclude(encrypted_key="")
    for row in stored.filter(provider__in=providers()) if has_tables else []:
        if member := people.filter(organization=row.organization_id).first():
            theirs = credentials.seen_by(Source.ORGANIZATION, credentials.stored_for(member))
            connected = credentials.in_force(providers()[row.provider], theirs)
            if connected.route and connected.key.source == Source.ORGANIZATION:
                yield connected, member


def _name(connected: InForce, user: User | None) -> str:
    about, source = f"{connected.provider.name} ({connected.model.value}", connected.key.source
    if user and source == Source.ORGANIZATION:
        return f"{about}, key of “{user.organization}”)"
    return f"{about}, key from {source.label})" if connected.key.value else f"{about})"


def _unreachable(connected: InForce) -> str:
    """Opening a connection is free. Only an address that the operator typed can be a slip."""
    if connected.provider.name == "local" or connected.address.source == Source.DEFAULT:
        return ""
    try:
        address = urlsplit(connected.address.value)
        host, port = address.hostname, address.port or (443 if address.scheme == "https" else 80)
    except ValueError:
        host = None
    if not host:
        return "its address is not a URL."
    if address.scheme in getproxies() and not proxy_bypass(host):
        return ""
    try:
        socket.create_connection((host, port), timeout=3).close()
    except OSError:
        return f"nothing answers at {host}:{port}."
    return ""


def _called(name: str, route: Route, user: User | None) -> Finding:
    if user is None:
        seen = f"{name} was not called: the ledger needs a database and a user."
        return warning(seen, "Create the first user, and run this again.")
    try:
        try_route(user, route)
    except AppError as error:
        return failed(f"{name} did not answer.", error.detail)
    return ok(f"{name} answered.")


def _troubles(name: str, route: Route, recent: bool) -> Iterator[Finding]:
    if route.is_tiny:
        yield warning(f"{name} is too small to teach.", "Run: peldano model pull")
    if route.metered and tariff_for(route).is_estimate:
        seen = f"{name} has no known price, so the budget counts it at a cautious estimate."
        yield warning(seen, "Add one under Prices in the staff admin.")
    if any(s.id == breaker.breaker_id(route) and s.state == "open" for s in breaker.states()):
        yield warning(f"{name} is paused.", "Wait a minute, or reset its breaker in the admin.")
    newest = Generation.objects.exclude(status=Status.PENDING).order_by("-pk")[:200]
    last = next((row for row in newest if row.model == route.model and row.metered), None)
    if recent and last and last.error_code and last.created_at > timezone.now() - timedelta(days=1):
        yield warning(f"The last call to {route.model} failed.", last.error_message)
