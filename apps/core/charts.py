"""The geometry of `{% column_chart %}` and `{% bar_chart %}`: SVG that needs no script."""

from collections.abc import Sequence
from dataclasses import dataclass

_BASELINE, _HEIGHT = 154, 136


@dataclass(frozen=True)
class Bar:
    label: str
    value: float
    text: str = ""  # the value as people read it: "$0.12", "85%"

    @property
    def shown(self) -> str:
        return self.text or f"{self.value:.0f}"


@dataclass(frozen=True)
class Column:
    """Its numbers are strings, which a template does not localize."""

    bar: Bar
    x: str
    y: str
    width: str
    height: str
    label_x: str
    anchor: str  # empty if there is no room for this column's label


def columns(bars: Sequence[Bar]) -> list[Column]:
    top = max((bar.value for bar in bars), default=0) or 1
    slot = 100 / max(1, len(bars))
    drawn = []
    for index, bar in enumerate(bars):
        height = max(2, _HEIGHT * bar.value / top) if bar.value else 0
        label_x, anchor = _label_place(index, len(bars))
        drawn.append(
            Column(
                bar,
                x=f"{slot * (index + 0.15):.2f}%",
                y=f"{_BASELINE - height:.1f}",
                width=f"{slot * 0.7:.2f}%",
                height=f"{height:.1f}",
                label_x=f"{label_x:.2f}%",
                anchor=anchor,
            )
        )
    return drawn


def widths(bars: Sequence[Bar], full: float) -> list[str]:
    top = float(full) or max((bar.value for bar in bars), default=0) or 1
    return [f"{min(100, 100 * bar.value / top):.2f}%" for bar in bars]


def _label_place(index: int, count: int) -> tuple[float, str]:
    if count <= 7 or index == count // 2:
        return 100 * (index + 0.5) / count, "middle"
    return {0: (0, "start"), count - 1: (100, "end")}.get(index, (0, ""))
