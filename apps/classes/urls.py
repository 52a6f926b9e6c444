from django.urls import include, path

from apps.classes.assignments import api as assignments_api
from apps.classes.assignments import views as assignments
from apps.classes.board import api as board_api
from apps.classes.board import views as board
from apps.classes.board import work_views
from apps.classes.concerns import api as concerns_api
from apps.classes.concerns import views as concerns
from apps.classes.people import api as people_api
from apps.classes.people import roster_views
from apps.classes.people import views as people
from apps.classes.reminders import api as reminders_api
from apps.classes.reminders import views as reminders

app_name = "classes"
_class = [
    path("edit", people.edit, name="edit"),
    path("link", people.link, name="link"),
    path("membership", people.own_membership, name="membership"),
    path("roster", roster_views.upload, name="roster"),
    path("roster/confirm", roster_views.confirm, name="confirm"),
    path("cards", roster_views.cards, name="cards"),
    path("members/<int:user_id>/remove", people.remove, name="remove"),
    path("members/<int:user_id>/unlock", roster_views.unlock, name="unlock"),
    path("members/<int:user_id>/password-link", roster_views.password_link, name="password-link"),
]
_assignment = [
    path("edit", assignments.edit, name="edit-assignment"),
    path("changes", board.changes, name="changes"),
    path("misconceptions", board.group_mistakes, name="group"),
    path("pupils/<int:user_id>", work_views.work, name="work"),
    path(
        "pupils/<int:user_id>/sessions/<int:session_id>", work_views.transcript, name="transcript"
    ),
]
_class_api = [
    path("members", people_api.Members.as_view()),
    path("members/<int:user_id>", people_api.Member.as_view()),
    path("members/<int:user_id>/unlock", people_api.Unlock.as_view()),
    path("members/<int:user_id>/password-link", people_api.PasswordLink.as_view()),
    path("membership", people_api.OwnMembership.as_view()),
    path("link", people_api.Link.as_view()),
    path("roster/preview", people_api.RosterPreview.as_view()),
    path("roster", people_api.Roster.as_view()),
    path("cards", people_api.Cards.as_view()),
    path("assignments", assignments_api.ClassAssignments.as_view()),
]
_assignment_api = [
    path("board", board_api.Board.as_view()),
    path("marks.csv", board_api.Marks.as_view()),
    path("marks.xlsx", board_api.MarksWorkbook.as_view(), name="marks"),
    path("misconceptions", board_api.Misconceptions.as_view()),
    path("pupils/<int:user_id>", board_api.PupilWork.as_view()),
    path("pupils/<int:user_id>/answers", board_api.Answers.as_view()),
]
urlpatterns = [
    path("classes", people.index, name="index"),
    path("classes/<int:class_id>", people.detail, name="class"),
    path("classes/<int:class_id>/", include(_class)),
    path("assignments/new", assignments.new, name="assign"),
    path("assignments/<int:assignment_id>", board.board, name="board"),
    path("assignments/<int:assignment_id>/", include(_assignment)),
    path("misconceptions/<int:misconception_id>/practice", board.assign_practice, name="practice"),
    path("attempts/<int:attempt_id>/overrule", work_views.overrule, name="overrule"),
    path("concerns", concerns.index, name="concerns"),
    path("settings/organization/contacts", concerns.set_contacts, name="contacts"),
    path("reminders", reminders.settings, name="reminders"),
    path("reminders/stop/<slug:code>", reminders.unsubscribe, name="unsubscribe"),
    path("api/classes", people_api.Classes.as_view()),
    path("api/classes/<int:class_id>", people_api.ClassDetail.as_view()),
    path("api/classes/<int:class_id>/", include(_class_api)),
    path("api/assignments", assignments_api.Assignments.as_view()),
    path("api/assignments/<int:assignment_id>", assignments_api.AssignmentDetail.as_view()),
    path("api/assignments/<int:assignment_id>/", include(_assignment_api)),
    path("api/misconceptions/<int:misconception_id>/practice", board_api.Practice.as_view()),
    path("api/attempts/<int:attempt_id>/overrule", board_api.Overrule.as_view()),
    path("api/concerns", concerns_api.Concerns.as_view()),
    path("api/concerns/seen", concerns_api.Seen.as_view()),
    path("api/safeguarding-contacts", concerns_api.Contacts.as_view()),
    path("api/reminder", reminders_api.OwnReminder.as_view()),
    path("api/reminder.ics", reminders_api.Calendar.as_view(), name="calendar"),
]
