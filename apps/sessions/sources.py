"""The learner's materials in a turn: the passages that the tutor is given, and may cite."""

from dataclasses import replace

from apps.core.quoting import quoted
from apps.generations.call import Call
from apps.materials.citations import links_to
from apps.materials.retrieval import passages_for
from apps.materials.search import searchable
from apps.prompts.library import prompt
from apps.sessions.models import Session
from apps.sessions.prompting import Lesson


def with_sources(
    reply: Call, session: Session, lesson: Lesson, answer: str
) -> tuple[Call, dict[str, str]]:
    """The call with its passages, and their links. Without materials, this is one query.

    The passages go in the last message, so that everything before it stays in the provider's cache.
    """
    if not (materials := searchable(session.project_id)):
        return reply, {}
    asked = next((m.content for m in reversed(lesson.history) if m.role == "assistant"), "")
    subject = session.subtopic or session.project.topic
    passages = passages_for(materials, session.lang, subject, asked, answer)
    given = [
        {"mark": f"[cite:{p.pk}]", "material": p.material.title, "page": p.page, "text": p.text}
        for p in passages
    ]
    *earlier, last = reply.messages
    last = replace(last, content=f"{quoted('passages', given)}\n\n{last.content}")
    system = f"{reply.system}\n\n{prompt('sessions.sources')}"
    return replace(reply, system=system, messages=[*earlier, last]), links_to(passages)
