"""For the migrations that turn titles into subtopic rows and stored answers into attempts.

The rules are those of that release, so that a later change to `levels.py` cannot break them.
"""

from collections import defaultdict


class Subtopics:
    """The id of a project's subtopic by its title. One that is missing is made, unlisted."""

    def __init__(self, apps):
        self.model = apps.get_model("projects", "Subtopic")
        rows = self.model.objects.values_list("project", "key", "pk")
        self.ids = {(project_id, key): pk for project_id, key, pk in rows}

    def id_of(self, project_id, title, **fields):
        title = " ".join(title.split())
        at = (project_id, title.casefold())
        if at not in self.ids:
            fields = {"title": title, "key": at[1], "listed": False, "position": 0, **fields}
            self.ids[at] = self.model.objects.create(project_id=project_id, **fields).pk
        return self.ids[at]


def compute_levels(apps):
    """Also marks each card's latest review."""
    attempts = apps.get_model("projects", "Attempt").objects
    subtopics = apps.get_model("projects", "Subtopic").objects
    by_subtopic = defaultdict(list)
    fields = ("id", "subtopic", "origin_id", "task", "outcome", "aided", "delayed")
    for row in attempts.order_by("created_at", "pk").values_list(*fields, named=True):
        by_subtopic[row.subtopic].append(row)
    for pk, rows in by_subtopic.items():
        checked = [row for row in rows if row.outcome != "unchecked"]
        right = [row for row in checked if row.outcome == "right"]
        latest = list({row.origin_id: row for row in checked if row.delayed}.values())
        for start in range(0, len(latest), 500):
            batch = [row.id for row in latest[start : start + 500]]
            attempts.filter(pk__in=batch).update(latest_review=True)
        recalled = sum(row.outcome == "right" for row in latest)
        if sum(row.delayed for row in right) >= 2 and recalled * 5 >= len(latest) * 4:
            level = "retained"
        else:
            level = "shown" if len({r.task for r in right if not r.aided}) >= 2 else "practised"
        missed = sum(row.outcome != "right" for row in checked[-5:])
        subtopics.filter(pk=pk).update(level=level, needs_work=missed * 2 > len(checked[-5:]))
