"""The file that private mode exports. The browser checks it against these models' JSON schema."""

import json
from datetime import UTC, date, datetime
from typing import Annotated, Any, Literal

from django.utils.translation import gettext as _
from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    BeforeValidator,
    Field,
    ValidationError,
)

from apps.core.choices import Language, Method
from apps.core.errors import AppError
from apps.core.limits import MB, too_large
from apps.core.quoting import storable
from apps.projects.models import TITLE_LENGTH, LearnedLanguage
from apps.sessions.decision import Move
from apps.sessions.verdict import Outcome

FORMAT, VERSIONS = "peldano-private", (1, 2)  # what 2 added has defaults
MAX_FILE_BYTES = 32 * MB
MAX_REPLY_LENGTH = 100_000
MAX_PICTURE_LENGTH = 8 * MB
MAX_SUBTOPICS_LEFT = 20


def _plausible(moment: datetime) -> datetime:
    if not 1970 <= moment.year <= 9000:  # a time zone must be able to shift it
        raise ValueError
    return moment.astimezone(UTC)


_STORABLE = BeforeValidator(lambda value: storable(value) if isinstance(value, str) else value)
Uid = Annotated[str, Field(pattern=r"^[0-9a-zA-Z-]{8,64}$")]
Moment = Annotated[AwareDatetime, AfterValidator(_plausible)]
Title = Annotated[str, Field(max_length=TITLE_LENGTH), _STORABLE]
Text = Annotated[str, Field(max_length=2000), _STORABLE]
StepNumber = Annotated[int, Field(ge=1, le=7, strict=True)]
CycleNumber = Annotated[int, Field(ge=1, le=10_000, strict=True)]
Scale = Annotated[int, Field(ge=1, le=5, strict=True)]
Share = Annotated[float, Field(ge=0, le=1)]
Difficulty = Literal["easier", "same", "harder"]
Reply = Annotated[str, Field(max_length=MAX_REPLY_LENGTH), _STORABLE]
Count = Annotated[int, Field(ge=0, le=10_000, strict=True)]
Steps = Annotated[list[StepNumber], Field(max_length=7)]
Picture = Annotated[
    str, Field(max_length=MAX_PICTURE_LENGTH, pattern=r"^data:image/jpeg;base64,[A-Za-z0-9+/]+=*$")
]


class Evaluation(BaseModel):
    outcome: Outcome | None = None
    aided: bool = True
    advance: bool
    confidence: Share
    reason: Text
    applied: bool
    fallback_used: bool
    from_step: StepNumber
    to_step: StepNumber


class Proposal(BaseModel):
    cycle_complete: bool
    summary: Text
    next_topic: Title
    next_topic_rationale: Text
    difficulty_adjustment: Difficulty
    continue_recommended: bool
    title: Title = ""


class Transition(Proposal):
    completed: bool
    new_cycle: bool


class Summary(BaseModel):
    subtopic: Title
    summary: Text


class Task(BaseModel):
    text: Reply
    hints: Count
    misses: Count
    return_step: Annotated[int, Field(ge=0, le=7, strict=True)]


class Mistake(BaseModel):
    what: Text
    question: Text
    correction: Text


class Place(BaseModel):
    """A subtopic that was left unfinished."""

    subtopic: Title
    step: StepNumber
    unchecked_steps: Steps


class Message(BaseModel):
    role: Literal["user", "assistant"]
    content: Reply
    picture: Picture | None = None
    wish: Literal["hint", "show", "skip"] | None = None  # the button that sent it
    move: Move | None = None
    finish: Literal["complete", "stopped", "length"]
    cycle: CycleNumber
    step: StepNumber
    created_at: Moment
    evaluation: Evaluation | None
    transition: Transition | None


class Rating(BaseModel):
    method: Method
    understanding: Scale
    stress: Scale
    method_fit: Scale
    notes: Text
    created_at: Moment


class Session(BaseModel):
    uid: Uid
    method: Method
    lang: Language
    cycle_step: StepNumber
    cycle_count: CycleNumber
    subtopic: Title
    offer_end: bool | None = None  # in version 1, every cycle so far has a summary
    free_cycles: Count = 0
    unchecked_steps: Steps = []
    task: Task = Task(text="", hints=0, misses=0, return_step=0)
    task_mistakes: list[Mistake] = Field([], fail_fast=True)
    left: list[Place] = Field([], fail_fast=True)
    difficulty: Difficulty
    summaries: list[Summary] = Field(fail_fast=True)
    proposal: Proposal | None
    mistakes: list[Text] = Field(fail_fast=True)
    rating: Rating | None
    created_at: Moment
    updated_at: Moment
    ended_at: Moment | None
    messages: list[Message] = Field(fail_fast=True)


class Project(BaseModel):
    uid: Uid
    topic: Annotated[str, Field(max_length=TITLE_LENGTH, pattern=r"\S"), _STORABLE]
    goal: Text
    current_problem: Text
    lang: Language
    learning_language: LearnedLanguage | Literal[""]
    target_date: date | None
    created_at: Moment
    sessions: list[Session] = Field(fail_fast=True)


class Archive(BaseModel):
    format: Literal["peldano-private"]
    version: Literal[1, 2]
    confidence_threshold: Share | None
    projects: list[Project] = Field(fail_fast=True)


def refusals() -> dict[str, str]:
    return {
        "not_json": _(
            "This file is damaged or is not JSON. Nothing was imported. "
            "Export it from private mode again."
        ),
        "not_an_export": _(
            "This file was not exported from private mode. Nothing was imported. "
            "Choose the file that “Export everything” saved."
        ),
        "newer_version": _(
            "This file is from another version of Peldaño. Nothing was imported. "
            "Import it where that version runs."
        ),
        "damaged": _(
            "This file is damaged at %(place)s. Nothing was imported. "
            "Export it from private mode again."
        ),
        "too_large": _("This is too large: the limit is %(size)s."),
    }


def read_archive(content: bytes) -> Archive:
    if len(content) > MAX_FILE_BYTES:
        raise too_large(MAX_FILE_BYTES)
    try:
        data = json.loads(content.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        raise refusal("not_json") from None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise refusal("not_an_export")
    if data.get("version") not in VERSIONS:
        raise refusal("newer_version")
    try:
        return Archive.model_validate(data)
    except ValidationError as error:
        # Past the field, pydantic names the members of a union, which mean nothing to a reader.
        path = [str(part) for part in error.errors()[0]["loc"] if "[" not in str(part)]
        raise refusal("damaged", place=".".join(path)) from None


def refusal(code: str, **values: Any) -> AppError:
    return AppError(code, refusals()[code] % values)
