"""Recovering exponents, indices and fractions from where a PDF's characters stand."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from apps.materials.readers.pdf_glyphs import Glyphs, Run
from apps.materials.readers.scripts import as_script

_SMALLER = 0.87  # a script's size, at most, of its base's; browsers use 0.83
_MAX_SCRIPT_LENGTH = 30
# Roots, large operators, and the pieces of tall brackets, also in Symbol's private codes.
_BUILT_UP = re.compile("[√∛∑∏∫∬∮\u239b-\u23b3\uf8e5-\uf8fe]")
_EXTENSION_FONT = re.compile("cmex|extension|(?:tx|px)ex|mtex|KaTeX_Size|MJX.*-S\\d", re.IGNORECASE)
_ONE_TERM = re.compile(r"[\d.,]+|\w")


class Rule(NamedTuple):
    """A thin horizontal line."""

    left: float
    right: float
    y: float


class Fraction(NamedTuple):
    numerator: range
    denominator: range


def has_built_up_symbols(glyphs: Glyphs, runs: Sequence[Run]) -> bool:
    return any(
        _EXTENSION_FONT.search(glyphs.font(run.first))
        or (run.last - run.first < 3 and _BUILT_UP.match(glyphs.text[run.first]))
        for run in runs
    )


def has_overbar(glyphs: Glyphs, rules: Sequence[Rule]) -> bool:
    """Whether a line continues a root sign, and so says how far the root reaches."""
    roots = [glyphs.box(at, loose=False) for at, letter in enumerate(glyphs.text) if letter == "√"]
    return any(
        abs(rule.left - right) < 3 and abs(rule.y - top) < 4
        for _left, _bottom, right, top in roots
        for rule in rules
    )


def find_fractions(glyphs: Glyphs, runs: Sequence[Run], rules: Sequence[Rule]) -> list[Fraction]:
    """A bar has text just above it and, next in the file, just below it, and is no wider."""
    by_height = sorted(rules, key=lambda rule: rule.y)
    heights = [rule.y for rule in by_height]
    found = []
    for upper, lower in pairwise(runs):
        em = max(upper.last_size, lower.size)
        top, bottom = glyphs.ys[upper.last], glyphs.ys[lower.first]
        if not 0.5 * em < top - bottom < 3 * em:
            continue
        for rule in by_height[bisect_right(heights, bottom) : bisect_left(heights, top)]:
            above = _along(glyphs, rule, range(upper.last, -1, -1), rule.y, rule.y + 2 * em)
            below = _along(
                glyphs, rule, range(lower.first, len(glyphs.text)), rule.y - 2 * em, rule.y
            )
            if above and below and _is_bar(glyphs, rule, rules, (above, below), em):
                found.append(Fraction(above, below))
                break
    return found


def _along(glyphs: Glyphs, rule: Rule, indices: range, low: float, high: float) -> range:
    """The first of these characters that the rule spans; none if their line runs on past it."""
    kept: list[int] = []
    for index in indices:
        if glyphs.text[index].strip():
            x, y = glyphs.xs[index], glyphs.ys[index]
            advance = (x - glyphs.xs[kept[-1]]) * indices.step / (high - low) if kept else 0
            if advance < -0.5 or not (rule.left - 1 <= x < rule.right - 1 and low < y < high):
                if kept and abs(y - glyphs.ys[kept[-1]]) < 0.2:
                    return range(0)
                break
            if advance > 1.5:  # the two ends of a running header
                return range(0)
            kept.append(index)
    return range(min(kept), max(kept) + 1) if kept else range(0)


def _is_bar(
    glyphs: Glyphs, rule: Rule, rules: Sequence[Rule], terms: Sequence[range], em: float
) -> bool:
    margins = [(glyphs.xs[t[0]] - rule.left, rule.right - glyphs.box(t[-1])[2]) for t in terms]
    is_centred = all(abs(left - right) < 0.5 * em for left, right in margins)
    is_tight = min(left + right for left, right in margins) < 0.8 * em
    is_table = rule.right - rule.left > 8 * em and any(
        other is not rule and abs(other.left - rule.left) + abs(other.right - rule.right) < 1
        for other in rules
    )
    return is_centred and is_tight and not is_table


def write_scripts(glyphs: Glyphs, runs: Sequence[Run], fractions: Sequence[Fraction]) -> None:
    """Mark the runs that are raised or lowered, and undo the line breaks around them."""
    breaks = {at for f in fractions for term in f for at in (term.start, term.stop)}
    in_order = sorted(breaks)

    def parted(first: Run, second: Run) -> bool:
        return bisect_right(in_order, first.last) != bisect_right(in_order, second.first)

    at = 0
    while at < len(runs) - 1:
        run, end = runs[at], at + 1
        while (
            end < len(runs)
            and not parted(run, runs[end])
            and _follows(run, runs[end - 1 : end + 1])
        ):
            end += 1
        if end > at + 1:
            for before, after in pairwise(runs[at:end]):
                _join(glyphs, before, after, spaced=False)
            _write_group(glyphs, run, runs[at + 1 : end])
            if end < len(runs) and _continues(run, runs[end]):
                widest = max(script.right for script in runs[at + 1 : end])
                _join(
                    glyphs, runs[end - 1], runs[end], runs[end].left - widest > 0.2 * run.last_size
                )
        elif not parted(run, runs[end]) and _precedes(run, runs[end]):  # ¹⁴C, or a footnote
            _write(glyphs, run, run, raised=run.baseline > runs[end].baseline)
            _join(glyphs, run, runs[end], spaced=False)
        elif _continues(run, runs[end]):
            _join(glyphs, run, runs[end], runs[end].left - run.right > 0.2 * run.last_size)
        at = end


def _is_script(run: Run, baseline: float, size: float) -> bool:
    rise = (run.baseline - baseline) / size
    return (
        0.4 < run.size / size < _SMALLER
        and (0.15 < rise < 0.8 or -0.55 < rise < -0.06)
        and run.last - run.first < _MAX_SCRIPT_LENGTH
    )


def _follows(base: Run, pair: Sequence[Run]) -> bool:
    before, run = pair
    em = base.last_size
    is_near = base.right - 0.6 * em < run.left < max(base.right, before.right) + 0.25 * em
    return is_near and _is_script(run, base.baseline, em)


def _precedes(run: Run, base: Run) -> bool:
    is_near = -0.2 * base.size < base.left - run.right < 0.4 * base.size
    return is_near and _is_script(run, base.baseline, base.size)


def _continues(before: Run, run: Run) -> bool:
    em = max(before.last_size, run.size)
    return abs(run.baseline - before.baseline) < 0.3 * em and run.left > before.right - 0.5 * em


def _write_group(glyphs: Glyphs, base: Run, scripts: Sequence[Run]) -> None:
    """The scripts of one base. An index comes before an exponent: x₁², not x²₁."""
    sides = list(_sides(base, scripts))
    for first, *nested in sides:
        for run in nested:
            if run.size < _SMALLER * first.size:
                _write(glyphs, run, run, raised=run.baseline > first.baseline)
        _write(glyphs, first, [first, *nested][-1], raised=first.baseline > base.baseline)
    if len(sides) == 2 and sides[0][0].baseline > base.baseline:
        upper, lower = sides[0][0], sides[1][0]
        if lower.left < upper.right - 0.2 * upper.size:
            text = glyphs.text
            text[upper.first], text[lower.first] = text[lower.first], text[upper.first]


def _sides(base: Run, scripts: Sequence[Run]) -> Iterator[list[Run]]:
    side = [scripts[0]]
    for run in scripts[1:]:
        is_nested = run.size < _SMALLER * side[0].size
        if is_nested or (run.baseline > base.baseline) == (side[0].baseline > base.baseline):
            side.append(run)
        else:
            yield side
            side = [run]
    yield side


def _write(glyphs: Glyphs, first: Run, last: Run, raised: bool) -> None:
    place = slice(first.first, last.last + 1)
    letters = glyphs.text[place]
    glyphs.text[place] = [as_script("".join(letters), raised), *[""] * (len(letters) - 1)]


def _join(glyphs: Glyphs, before: Run, after: Run, spaced: bool) -> None:
    between = range(before.last + 1, after.first)
    spaced = spaced or any(glyphs.text[at] == " " and not glyphs.is_generated(at) for at in between)
    for at in between:
        glyphs.text[at] = " " if spaced and at == between.start else ""


def write_fractions(glyphs: Glyphs, fractions: Sequence[Fraction]) -> None:
    """On one line, as (a + b)/(2c). This is the best guess until a model has seen the page."""
    text = glyphs.text
    for above, below in fractions:
        for term in (above, below):
            if not _ONE_TERM.fullmatch("".join(text[term.start : term.stop])):
                text[term[0]] = "(" + text[term[0]]
                text[term[-1]] += ")"
        text[above.stop : below.start] = [""] * (below.start - above.stop)
        text[below[0]] = "/" + text[below[0]]
        middle = (glyphs.ys[above[0]] + glyphs.ys[below[0]]) / 2
        for edge in (range(above.start - 1, -1, -1), range(below.stop, len(text))):
            neighbour = next((at for at in edge if text[at].strip()), None)
            if neighbour is not None and abs(glyphs.ys[neighbour] - middle) < glyphs.size(below[0]):
                for at in range(edge.start, neighbour, edge.step):  # it is on the same line
                    text[at] = ""
        text[above[0]] = " " + text[above[0]]  # or 2½ would read 21/2
        text[below[-1]] += " "
