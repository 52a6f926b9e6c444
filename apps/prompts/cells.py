"""A prompt's place in the matrix."""

from itertools import product
from typing import NamedTuple

from apps.core.choices import Language, Method, Step
from apps.prompts.library import cell_key


class Cell(NamedTuple):
    method: Method
    step: Step
    lang: Language

    def __str__(self) -> str:
        return f"{self.method.label} · {self.step} {self.step.label} · {self.lang.label}"

    @property
    def key(self) -> str:
        return cell_key(self.method, self.step, self.lang)

    @property
    def following(self) -> "Cell | None":
        if self.step == Step.INTEGRATE:
            return None
        return self._replace(step=self.step.following)


CELLS = {cell.key: cell for cell in map(Cell._make, product(Method, Step, Language))}
