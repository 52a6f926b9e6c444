"""The world's owner teaches a class with one pupil, attends another, and is a contact."""

from apps.accounts.models import User
from apps.classes.concerns.contacts import set_contacts
from apps.classes.models import Alert, Concern, Reminder, SafeguardingContact
from apps.classes.people import members
from apps.projects.models import Attempt
from tests.guards.access import Access, under
from tests.guards.inputs import picture
from tests.guards.visitor import Visitor

PUPILS_THINGS = ("project", "session", "message", "subtopic", "exercise", "material", "card")
ROUTES = {
    Access.LINK: ["/reminders/stop/{reminder_code}"],
    Access.SIGNED_IN: [
        *under("/", "classes assignments/new reminders"),
        *under("/api/", "classes assignments safeguarding-contacts reminder reminder.ics"),
    ],
    Access.CLASS: [
        *under("/classes/{class}", "~ /edit /link /members/{pupil}/remove"),
        *under("/api/classes/{class}", "~ /link /members /members/{pupil}"),
    ],
    Access.ASSIGNMENT: ["/api/assignments/{assignment}"],
    Access.CONTACT: ["/concerns", "/api/concerns", "/api/concerns/seen"],
    Access.ORGANIZATION: ["/settings/organization/contacts"],
    # For the teachers of the class, and not even for an owner.
    Access.OWNED: [
        *under("/classes/{class}", "/roster /roster/confirm /cards"),
        *under("/api/classes/{class}", "/roster /roster/preview /cards /assignments"),
        *under("/assignments/{assignment}", "~ /edit /changes /misconceptions /pupils/{pupil}"),
        "/assignments/{assignment}/pupils/{pupil}/sessions/{pupils_session}",
        *under(
            "/api/assignments/{assignment}",
            "/board /marks.csv /marks.xlsx /misconceptions /pupils/{pupil} /pupils/{pupil}/answers",
        ),
        *(
            start + route
            for start in ("/", "/api/")
            for route in (
                "classes/{class}/members/{pupil}/unlock",
                "classes/{class}/members/{pupil}/password-link",
                "classes/{attended}/membership",
                "misconceptions/{misconception}/practice",
                "attempts/{attempt}/overrule",
            )
        ),
    ],
}


def build(world, ids):
    teacher, text = world.owner.user, world.text
    organization = teacher.organization
    taught, attended = (organization.classes.create(name=name) for name in ("3B", "Staff"))
    taught.memberships.create(user=teacher, role="teacher")
    pupil = User.objects.create_user(f"pupil{teacher.pk}", organization=organization)
    members.enrol(taught, [pupil])
    members.enrol(attended, [teacher])
    world.make(f"/api/classes/{taught.pk}/link")
    given = {"project_id": ids["project"]}
    assignment = world.make(f"/api/classes/{taught.pk}/assignments", **given)["id"]

    pupils = type(world)(Visitor(world.owner.http, pupil), world.word, world.run_jobs)
    project = pupils.make("/api/assignments", "GET")["results"][0]["project_id"]
    session = pupils.make("/api/sessions", project_id=project)["session"]["id"]
    said = {"content": f"I think that it is {text}", "file": ("sum.png", picture())}
    message = pupils.make(f"/api/sessions/{session}/message", **said)["user_message"]["id"]
    own = pupils.make("/api/projects", topic=text)["id"]
    attempt = Attempt.objects.get(origin="lesson", answer_id=message)
    world.make(f"/api/attempts/{attempt.pk}/overrule", outcome="wrong")
    world.make(f"/api/assignments/{assignment}/misconceptions")
    world.make(f"/api/assignments/{assignment}/pupils/{pupil.pk}", "PATCH", note=text)

    set_contacts(organization, [teacher.username])
    concern = Concern.objects.create(
        author=pupil, kind="abuse", message_id=message, message=text, created_at=attempt.created_at
    )
    Alert.objects.create(concern=concern, contact=SafeguardingContact.objects.get(user=teacher))
    home = f"/api/projects/{project}"
    return {
        "class": taught.pk,
        "attended": attended.pk,
        "assignment": assignment,
        "pupil": pupil.pk,
        "attempt": attempt.pk,
        "misconception": world.first(f"/api/assignments/{assignment}/misconceptions"),
        "reminder_code": Reminder.objects.create(user=teacher).code,
        "personal_session": pupils.make("/api/sessions", project_id=own)["session"]["id"],
        "pupils_project": project,
        "pupils_session": session,
        "pupils_message": message,
        "pupils_subtopic": attempt.subtopic_id,
        **{f"pupils_{name}": pupils.first(f"{home}/{name}s") for name in PUPILS_THINGS[-3:]},
    }
