from itertools import groupby

from django import template

register = template.Library()


@register.filter
def page_ranges(pages: list[int]) -> str:
    """Such as "2, 5–9"."""
    groups = groupby(enumerate(pages), lambda at: at[1] - at[0])
    runs = ([page for _, page in run] for _, run in groups)
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
