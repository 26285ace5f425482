"""How results are shown: a number only where it is right, and words elsewhere."""

from typing import NamedTuple

from xladdin.advice.arithmetic import BEYOND_REACH, ENDLESS
from xladdin_generator.formulas.protocol import End, Evidence
from xladdin_generator.formulas.workings import Block
from xladdin_generator.text import phrases
from xladdin_generator.xlsx.formula import Formula, Term
from xladdin_generator.xlsx.functions import AND, IF, IFERROR, first_of, is_blank

OUT_OF_RANGE, CHECK_INPUTS, NO_VALUE = "out of range", "check inputs", "–"


class Display(NamedTuple):
    problem: Formula
    """What is wrong with the inputs, or empty text."""

    def number(self, value: Term) -> Formula:
        return IF(is_blank(self.problem), IFERROR(value, OUT_OF_RANGE), CHECK_INPUTS)

    def breakeven(self, end: End, sign: Term) -> Formula:
        outward = end.outward
        cases = (outward >= ENDLESS, phrases.NEVER), (outward <= -ENDLESS, phrases.ALWAYS)
        return self.number(
            first_of(*cases, (outward >= BEYOND_REACH, OUT_OF_RANGE), otherwise=sign * outward)
        )

    def alpha(self, end: End) -> Formula:
        return self.number(IF(end.outward.equals(BEYOND_REACH), OUT_OF_RANGE, end.alpha))

    def solved(self, *results: Formula) -> Formula:
        return IFERROR(AND(*(result.differs(BEYOND_REACH) for result in results)), False)

    def bayes_factor(self, evidence: Evidence) -> Formula:
        return IF(evidence.bayes_factor >= ENDLESS, "over 1E+250", evidence.bayes_factor)


def display_for(block: Block, *problems: Term) -> Display:
    """Each problem is a sentence or empty text, and the first that is found is shown."""
    cells = [block.let("problem", problem) for problem in problems if isinstance(problem, Formula)]
    return Display(
        block.let("first problem", first_of(*((own.differs(""), own) for own in cells), otherwise=""))
    )
