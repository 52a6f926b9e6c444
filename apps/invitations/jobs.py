"""The studio's jobs. Each paid step is a checkpoint, and an invitation is saved once."""

from decimal import Decimal
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from apps.core.errors import AppError
from apps.generations.actions import action_of
from apps.generations.call import Answer
from apps.generations.ledger import note_made
from apps.invitations.choices import Source
from apps.invitations.claims.review import unconfirmed
from apps.invitations.guests import waiting
from apps.invitations.models import Event, Photo
from apps.invitations.schema import invitation_of
from apps.invitations.studio import describing, generation, versions, writing
from apps.invitations.theme import theme_from
from apps.jobs.kinds import job_kind
from apps.jobs.run import Run
from apps.vision.analysis import LOCAL
from apps.vision.cascade import read_style, vision_routes
from apps.vision.scheme import Design

Outcome = dict[str, Any]
_NO_WORDS: Outcome = {"texts": {}, "provider": LOCAL, "model": "", "cost_usd": 0.0}


@job_kind(waiting.JOB, gettext_lazy("Reading a guest list"))
def read_guest_list(run: Run) -> Outcome:
    return waiting.report_in_job(_event(run), run.payload)


@job_kind(generation.DESCRIBE, gettext_lazy("Reading an event's description"))
def describe(run: Run) -> Outcome:
    def read() -> Outcome:
        description = run.payload["request"]
        answer = describing.read_description(action_of(run), description, run.payload["fresh"])
        return describing.proposal_from(answer.value, description) | _answered_by(answer)

    return run.checkpoint("facts", read)


@job_kind(generation.GENERATE, gettext_lazy("Writing an invitation"))
def generate(run: Run) -> Outcome:
    written = run.checkpoint("words", lambda: _write(run, None))
    return run.store("version", lambda: _save(run, Source.GENERATED, written))


@job_kind(generation.MODIFY, gettext_lazy("Changing an invitation"))
def modify(run: Run) -> Outcome:
    def revise() -> Outcome:
        event = _event(run)
        generation.check_unlocked(event)
        run.progress(1, 3, _("Making your change"))
        request, fresh = run.payload["request"], run.payload["fresh"]
        read = versions.draft_of(event).number
        draft = writing.revise(action_of(run), event, request, fresh)
        return _written(draft) | {"reply": draft.answer.value.reply, "read": read}

    def save_unless_overtaken() -> Outcome:
        earlier = _event(run).versions.filter(asked_at__lte=run.job.created_at)
        unread = earlier.filter(number__gt=written["read"]).values_list("changed", flat=True)
        overtaken = any(path in written["texts"] for changed in unread for path in changed)
        return {} if overtaken else _save(run, Source.MODIFIED, written)

    written = run.checkpoint("words", revise)
    if result := run.store("version", save_unless_overtaken):
        return result
    # An earlier request has changed the same texts meanwhile, and this one builds on that.
    again = run.checkpoint("words again", revise)
    again = again | {"cost_usd": _cost_of(written, again)}
    return run.store("version again", lambda: _save(run, Source.MODIFIED, again))


@job_kind(generation.FROM_DESIGN, gettext_lazy("Making an invitation from a photo"))
def from_design(run: Run) -> Outcome:
    seen = run.checkpoint("style", lambda: _look(run))
    analysis = seen["analysis"]
    _design_photo(run).delete()
    written = _NO_WORDS
    if run.job.reservation_id and generation.writing_routes(_event(run), run.payload["provider"]):
        written = run.checkpoint("words", lambda: _write(run, analysis["design"]))
    written = written | {"theme": theme_from(analysis), "cost_usd": _cost_of(seen, written)}
    result = run.store("version", lambda: _save(run, Source.DESIGN, written))
    return result | {"vision": analysis, "vision_provider": analysis["provider"]}


def _event(run: Run) -> Event:
    with transaction.atomic():
        return versions.lock_event(run.payload["event_id"])


def _design_photo(run: Run) -> Any:
    return Photo.objects.filter(pk=run.payload.get("photo_id", 0), use=Photo.Use.DESIGN)


def _look(run: Run) -> Outcome:
    provider, measured = run.payload["vision_provider"], run.payload["measured"]
    routes = vision_routes(run.user, provider) if "photo_id" in run.payload else []
    if not routes:
        return {"analysis": measured, "cost_usd": 0.0}
    photo = _design_photo(run).first()
    if photo is None:
        raise AppError("photo_gone", _("That photo is no longer stored. Upload it again."))
    run.progress(1, 5, _("Looking at your photo"))
    with photo.file.open("rb") as file:
        jpeg = file.read()
    action = action_of(run, routes)
    analysis, cost = read_style(action, routes, jpeg, measured, provider, run.payload["fresh"])
    return {"analysis": analysis, "cost_usd": _dollars(cost)}


def _write(run: Run, design: Design | None) -> Outcome:
    event = _event(run)
    generation.check_unlocked(event)
    run.progress(1, 2, _("Choosing the words"))
    request, fresh = run.payload["request"], run.payload["fresh"]
    return _written(writing.write(action_of(run), event, request, design, fresh))


def _written(draft: writing.Draft) -> Outcome:
    made = {"texts": draft.texts, "suspects": draft.suspects}
    return made | _answered_by(draft.answer) | {"generation_id": draft.answer.generation_id}


def _answered_by(answer: Answer[Any]) -> Outcome:
    return {
        "provider": answer.provider,
        "model": answer.model,
        "cost_usd": _dollars(answer.cost_usd),
    }


def _cost_of(*steps: Outcome) -> float | None:
    costs = [step["cost_usd"] for step in steps]
    return None if None in costs else round(sum(costs), 10)


def _dollars(cost: Decimal | None) -> float | None:
    return None if cost is None else float(cost)


def _save(run: Run, source: Source, written: Outcome) -> Outcome:
    event = _event(run)
    proposal = versions.Proposal(
        source=source,
        asked_at=run.job.created_at,
        texts=written["texts"],
        theme=written.get("theme", {}),
        request=run.payload["request"],
        reply=written.get("reply", ""),
        provider=written["provider"],
        model=written["model"],
        suspects=written.get("suspects", []),
    )
    version, kept = versions.accept(event.pk, proposal)
    if "generation_id" in written:
        made = {"id": version.pk, "event_id": event.pk, "number": version.number}
        note_made(written["generation_id"], invitation_version=made)
    return {
        "event_id": event.pk,
        "invitation": invitation_of(event, version),
        "version": version.number,
        "changed": version.changed,
        "kept": kept,
        "unconfirmed": [suspect.phrase for suspect in unconfirmed(event, version)],
        "reply": version.reply,
        **{name: written[name] for name in ("provider", "model", "cost_usd")},
    }
