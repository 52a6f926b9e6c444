"""What the topic transition said, read tolerantly."""

from dataclasses import dataclass

from apps.generations.json_parsing import objects_in
from apps.projects.models import TITLE_LENGTH
from apps.sessions.verdict import clean_text, object_schema, truth

DIFFICULTIES = ["easier", "same", "harder"]
SCHEMA = object_schema(
    summary={"type": "string"},
    cycle_complete={"type": "boolean"},
    title={"type": "string"},
    next_topic={"type": "string"},
    next_topic_rationale={"type": "string"},
    difficulty_adjustment={"type": "string", "enum": DIFFICULTIES},
    continue_recommended={"type": "boolean"},
)


@dataclass(frozen=True)
class Transition:
    cycle_complete: bool
    summary: str = ""
    next_topic: str = ""
    next_topic_rationale: str = ""
    difficulty_adjustment: str = "same"
    continue_recommended: bool = True
    title: str = ""  # for a subtopic that is still titled like the topic


def read_transition(text: str, next_in_syllabus: str = "") -> Transition | None:
    """The learner's syllabus overrules the model's choice of topic."""
    for found in objects_in(text):
        if (complete := truth(found.get("cycle_complete"))) is None:
            continue
        proposed = clean_text(found.get("next_topic"), TITLE_LENGTH)
        overruled = next_in_syllabus.casefold() not in ("", proposed.casefold())
        difficulty = clean_text(found.get("difficulty_adjustment")).lower()
        return Transition(
            cycle_complete=complete,
            summary=clean_text(found.get("summary"), 600),
            next_topic=next_in_syllabus or proposed,
            next_topic_rationale="" if overruled else clean_text(found.get("next_topic_rationale")),
            difficulty_adjustment=difficulty if difficulty in DIFFICULTIES else "same",
            continue_recommended=truth(found.get("continue_recommended")) is not False,
            title=clean_text(found.get("title"), TITLE_LENGTH),
        )
    return None
