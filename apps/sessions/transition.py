"""What the topic transition said, read tolerantly."""

from dataclasses import dataclass

from apps.generations.json_parsing import objects_in
from apps.projects.models import TITLE_LENGTH
from apps.sessions.verdict import truth, words

DIFFICULTIES = ["easier", "same", "harder"]
_PROPERTIES = {
    "summary": {"type": "string"},
    "cycle_complete": {"type": "boolean"},
    "next_topic": {"type": "string"},
    "next_topic_rationale": {"type": "string"},
    "difficulty_adjustment": {"type": "string", "enum": DIFFICULTIES},
    "continue_recommended": {"type": "boolean"},
}
SCHEMA = {
    "type": "object",
    "properties": _PROPERTIES,
    "required": list(_PROPERTIES),
    "additionalProperties": False,
}


@dataclass(frozen=True)
class Transition:
    cycle_complete: bool
    summary: str = ""
    next_topic: str = ""
    next_topic_rationale: str = ""
    difficulty_adjustment: str = "same"
    continue_recommended: bool = True


def read_transition(text: str, next_in_syllabus: str = "") -> Transition | None:
    """The learner's syllabus overrules the model's choice of topic."""
    for found in objects_in(text):
        if (complete := truth(found.get("cycle_complete"))) is None:
            continue
        proposed = words(found.get("next_topic"), TITLE_LENGTH)
        overruled = next_in_syllabus.casefold() not in ("", proposed.casefold())
        difficulty = words(found.get("difficulty_adjustment")).lower()
        return Transition(
            cycle_complete=complete,
            summary=words(found.get("summary"), 600),
            next_topic=next_in_syllabus or proposed,
            next_topic_rationale="" if overruled else words(found.get("next_topic_rationale")),
            difficulty_adjustment=difficulty if difficulty in DIFFICULTIES else "same",
            continue_recommended=truth(found.get("continue_recommended")) is not False,
        )
    return None
