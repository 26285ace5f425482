"""What an exercise asks, and how near an answer must be."""

import re
from collections.abc import Mapping
from math import isinf
from typing import Any, NamedTuple

import scipy

from xladdin.errors import refuse
from xladdin.functions.inputs import Domain, Input
from xladdin.functions.plain_words import single
from xladdin_generator.marking.spellings import is_endless, numbers_meant, verdict_meant
from xladdin_generator.scenario.tables import table, within

# Returned files are read by this heading, the questions' labels and the code. None of them may change.
ANSWER_HEADING, LABEL, CODE = "Your answer", re.compile(r"Q\d+"), re.compile(r"X\d+-[A-Z2-7]{10}")

NUMBER, CHANCE, VERDICT = KINDS = ("number", "chance", "verdict")
# The calculator shows a chance to a hundredth of a point, so that much is always near enough.
CHANCE_TOLERANCE = 1e-4
# The key has six digits, so a tolerance below this would fail the exact answer.
_LEAST_TOLERANCE = 5e-6

TOLERANCE = Input("tolerance", "Tolerance", "As a share of the exact answer.", Domain(0, 0.5), 0.05)
MARKS = Input("marks", "Marks", "For a right answer.", Domain(0, 1000), 1)

# {name: (kind, the question)}
_ASKED = {
    "s": (NUMBER, "The estimate S: the mean of your deviations"),
    "se": (NUMBER, "Its standard error"),
    "p": (CHANCE, "The one-sided p-value of S"),
    "bayes_factor": (NUMBER, "The Bayes factor, BF10"),
    "posterior_null": (CHANCE, "The chance that nothing is wrong, given S"),
    "expected_loss": (NUMBER, "The expected loss of doing nothing"),
    "breakeven_s": (NUMBER, "The break-even on the side where S lies"),
    "implied_alpha": (CHANCE, "The implied α on that side"),
    "verdict": (VERDICT, "The verdict, allowing for the ranges: act, think or ignore"),
}


class Question(NamedTuple):
    label: str
    """Q1, Q2 and so on."""
    name: str
    text: str
    kind: str
    marks: float
    tolerance: float
    action: str = ""
    """What the exercise calls acting."""

    def accepts(self, given: Any, exact: float | str) -> bool:
        if isinstance(exact, str):
            return verdict_meant(given, self.action) == exact
        if isinf(exact):
            return is_endless(given)
        allowed = max(self.tolerance, _LEAST_TOLERANCE) * abs(exact)
        if self.kind == CHANCE:
            allowed = max(allowed, CHANCE_TOLERANCE)
        return any(abs(value - exact) <= allowed * (1 + 1e-9) for value in self.readings(given))

    def readings(self, given: Any) -> list[float]:
        return numbers_meant(given, chance=self.kind == CHANCE)


def tail_chance(z: float, df: float) -> float:
    """The one-sided p-value of an estimate that lies `z` standard errors out."""
    return float(scipy.special.stdtr(df, -z))


def questions_for(options: Mapping[str, Any]) -> list[Question]:
    """The questions, as a scenario's `[exercises]` table sets them. One worth no marks is not asked."""
    with within("[exercises]"):
        stated = table(options, ["tolerance", "marks"])
        tolerance = single(TOLERANCE, stated.get("tolerance", TOLERANCE.default))
        with within("marks"):
            listed = table(stated.get("marks", {}), _ASKED)
            marks = {name: single(MARKS, listed.get(name, MARKS.default)) for name in _ASKED}
            refuse(not any(marks.values()), "Every question has 0 marks. Give one of them more.")
    return [
        Question(f"Q{number}", name, _ASKED[name][1], _ASKED[name][0], marks[name], tolerance)
        for number, name in enumerate(filter(marks.get, _ASKED), 1)
    ]
