"""How higher apps hear of changes to a project. Each is sent inside the change's transaction."""

from django.dispatch import Signal

# With `project`, and `removed`: the ids of the subtopics that have just left the syllabus.
syllabus_changed = Signal()
# With `project`, and `fields`: the names of those that have a new value.
project_changed = Signal()
# With `project`: an exercise was added, reworded or deleted.
exercises_changed = Signal()
