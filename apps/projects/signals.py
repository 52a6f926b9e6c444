"""How higher apps hear of changes to a project. Each is sent inside the change's transaction."""

from django.dispatch import Signal

# With `project`, and `removed`: the ids of the subtopics that have just left the syllabus.
# Also with `renamed`, if the project's owner gave some of them another title.
syllabus_changed = Signal()
# With `project`, and `fields`: the names of those that have a new value.
project_changed = Signal()
# With `project`: an exercise was added; or, with its id as `altered`, reworded or deleted.
exercises_changed = Signal()
