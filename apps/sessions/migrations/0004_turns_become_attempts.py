from django.db import migrations

from apps.projects.migrations._record import Subtopics, compute_levels


def forwards(apps, schema_editor):
    subtopics = Subtopics(apps)
    sessions = apps.get_model("tutoring", "Session").objects.select_related("project")
    calls = apps.get_model("generations", "Generation").objects
    tiny = set(calls.filter(model="local/tiny").values_list("reservation", flat=True)) - {None}
    for pk in list(sessions.order_by("updated_at", "pk").values_list("pk", flat=True)):
        session = sessions.get(pk=pk)
        link_subtopics(session, subtopics)
        if not session.imported:
            remember_place(apps, session)
            record_attempts(apps, session, tiny)
            follow_syllabus(apps, session)
    compute_levels(apps)


def link_subtopics(session, subtopics):
    """Work that had no title goes to a subtopic that is titled like the topic."""

    def id_of(title):
        if title.strip():
            return subtopics.id_of(session.project_id, title)
        return subtopics.id_of(session.project_id, session.project.topic, provisional=True)

    for title in set(session.turns.values_list("subtopic_title", flat=True)):
        session.turns.filter(subtopic_title=title).update(subtopic=id_of(title))
    session.subtopic_id = id_of(session.subtopic_title)
    session.offer_end = len(session.summaries) >= session.cycle_count
    in_cycle = session.turns.filter(cycle=session.cycle_count).order_by("pk")
    unchecked, task = set(), {}
    for turn in in_cycle:
        verdict = turn.evaluation or {}
        unchecked |= {turn.step} if verdict.get("fallback_used") else set()
        unchecked = {step for step in unchecked if step < verdict.get("to_step", 8)}
        if turn.assistant_message_id:
            task = {"id": turn.assistant_message_id, "hints": int(led_to_a_hint(verdict))}
    session.unchecked_steps, session.task = sorted(unchecked), task
    session.save()


def remember_place(apps, session):
    """Sessions come oldest first, so the latest one on a subtopic has the last word."""
    rows = apps.get_model("projects", "Subtopic").objects
    if session.turns.exists() and not session.offer_end:
        place = {"step": session.cycle_step, "unchecked_steps": session.unchecked_steps}
        rows.filter(pk=session.subtopic_id).update(**place)
    for turn in session.turns.filter(transition__completed=True):
        if session.offer_end or turn.subtopic_id != session.subtopic_id:
            rows.filter(pk=turn.subtopic_id).update(step=6, unchecked_steps=[])
        rows.filter(pk=turn.subtopic_id, covered_at=None).update(covered_at=turn.created_at)


def follow_syllabus(apps, session):
    """An open lesson with no subtopic moves into a syllabus that was saved after it began."""
    rows = apps.get_model("projects", "Subtopic").objects.filter(project=session.project_id)
    first = rows.filter(listed=True, covered_at=None).order_by("position").first()
    if first and not session.subtopic_title.strip() and not session.ended_at:
        begun = session.turns.filter(cycle=session.cycle_count).exists()
        session.cycle_count += begun
        session.free_cycles += begun
        session.subtopic, session.cycle_step, session.unchecked_steps = first, first.step, []
        session.task, session.proposal, session.offer_end = {}, None, False
        session.save()


def record_attempts(apps, session, tiny):
    """One for each message, by its last try. Only a pass with evidence, or a mistake, is proof."""
    attempt = apps.get_model("projects", "Attempt")
    turns = session.turns.select_related("user_message", "assistant_message").order_by("pk")
    found, question, hinted = {}, "", False
    for turn in turns:
        verdict, message = turn.evaluation or {}, turn.user_message
        mistake = verdict.get("applied") and turn.reservation_id not in tiny and verdict["mistake"]
        if message:
            found[message.pk] = attempt(
                subtopic_id=turn.subtopic_id,
                origin="lesson",
                origin_id=session.pk,
                answer_id=message.pk,
                task=f"message:{message.pk}",
                url=f"/sessions/{session.pk}#m{message.pk}",
                question=question[-2000:],
                words=message.content,
                mistakes=[mistake] if mistake else [],
                outcome="right" if turn.evidence else "wrong" if mistake else "unchecked",
                aided=hinted or bool(verdict.get("aided")),
                created_at=turn.created_at,
            )
        if mistake:
            noted = {"what": mistake, "question": "", "correction": "", "card_id": None}
            session.turns.filter(pk=turn.pk).update(mistakes=[noted])
        if turn.assistant_message:
            question, hinted = turn.assistant_message.content, led_to_a_hint(verdict)
    attempt.objects.bulk_create(found.values(), 500)


def led_to_a_hint(verdict):
    return bool(verdict) and not verdict.get("advance") and not verdict.get("error")


def backwards(apps, schema_editor):
    for name in ("Session", "Turn"):
        rows = apps.get_model("tutoring", name).objects.exclude(subtopic=None)
        for pk, title in list(rows.values_list("subtopic", "subtopic__title").distinct()):
            rows.filter(subtopic=pk).update(subtopic_title=title)
    apps.get_model("projects", "Attempt").objects.filter(origin="lesson").delete()


class Migration(migrations.Migration):
    dependencies = [
        ("tutoring", "0003_moves_modes_and_pictures"),
        ("generations", "0001_initial"),
    ]

    operations = [migrations.RunPython(forwards, backwards)]
