"""The arithmetic of `xladdin.advice`, as formulas."""

from collections.abc import Sequence
from string import Formatter

from xladdin.advice.arithmetic import MOST_DECIMALS
from xladdin_generator.formulas.plain.distributions import shape_of, tail_quantile
from xladdin_generator.formulas.workings import Block
from xladdin_generator.xlsx import functions as sheet
from xladdin_generator.xlsx.formula import Formula, Term, term


def filled(template: str, **fields: Term) -> Formula:
    """`template.format(**fields)` as a formula."""
    # Starting from text keeps a lone blank cell from becoming 0.
    (start, name, _, _), *rest = Formatter().parse(template)
    text = term(start) & fields[name] if name else term(start)
    for literal, name, _, _ in rest:
        text = text & literal if literal else text
        text = text & fields[name] if name else text
    return text


class SheetArithmetic:
    """Named values get their cells in `block`."""

    blank: Term = ""

    def __init__(self, block: Block) -> None:
        self._block = block

    def is_blank(self, value: Term) -> Formula:
        return sheet.is_blank(term(value))

    def first_of(self, *cases: tuple[Term, Term], otherwise: Term) -> Formula:
        return sheet.first_of(*(case for case in cases if case[0] is not False), otherwise=otherwise)

    def pick(self, position: Term, options: Sequence[Term]) -> Formula:
        return sheet.CHOOSE(term(position) + 1, *options)

    def all(self, *conditions: Term) -> Formula:
        return sheet.AND(*conditions)

    def any(self, *conditions: Term) -> Formula:
        return sheet.OR(*conditions)

    def fails(self, condition: Term) -> Formula:
        return sheet.NOT(condition)

    def equal(self, first: Term, second: Term) -> Formula:
        return term(first).equals(second)

    def larger(self, first: Term, second: Term) -> Formula:
        return sheet.MAX(first, second)

    def named(self, label: str, value: Term) -> Formula:
        return self._block.let(label, value)

    def tail_quantile(self, prior: Term, share: Term) -> Formula:
        return tail_quantile(shape_of(term(prior)), term(share))

    def decimals(self, size: Term) -> Formula:
        digits = sheet.MIN(sheet.MAX(0, 2 - sheet.INT(sheet.LOG10(sheet.ABS(size)))), MOST_DECIMALS)
        return sheet.IF(self.equal(size, 0), 0, digits)

    def fixed(self, value: Term, decimals: Term) -> Formula:
        return sheet.FIXED(value, decimals)

    def fill(self, template: str, **fields: Term) -> Formula:
        return filled(template, **fields)

    def trimmed(self, text: Term) -> Formula:
        return sheet.TRIM(text)
