"""Input cells: their validation, and the formulas that catch what is pasted past it."""

from collections.abc import Mapping
from math import inf
from typing import Any

from xladdin.advice.words import DecisionKind
from xladdin.functions.decisions import RULE_REQUIRED
from xladdin.functions.inputs import LARGEST, LEFT_LOSSES, RIGHT_LOSSES, Input
from xladdin_generator.formulas.protocol import Range, has_coefficients, kind_of
from xladdin_generator.xlsx.book import Area, Sheet, Validation
from xladdin_generator.xlsx.formula import Formula, Term
from xladdin_generator.xlsx.functions import (
    AND,
    IF,
    IFERROR,
    ISNUMBER,
    MAX,
    MIN,
    NOT,
    OR,
    TRIM,
    first_of,
    is_blank,
)


def entry(
    sheet: Sheet,
    row: int,
    column: int,
    item: Input,
    value: Any,
    name: str | None = None,
    form: str = "General",
) -> Formula:
    """A validated cell for the reader to change. An infinite value is left blank."""
    area = Area(row, column, row, column)
    cell = sheet.put(row, column, None if value == inf else value, "entry", form, name)
    if item.kind == "choice":
        rule = {"type": "list", "formula1": f'"{",".join(item.choices)}"'}
    else:
        rule = _number_rule(item, area.address())
    sheet.validations.append((area, Validation(rule, item.label, item.help, f"Enter {item.allowed}.")))
    return cell


def _number_rule(item: Input, address: str) -> dict[str, str]:
    domain, kind = item.domain, "whole" if item.domain.whole else "decimal"
    if domain.open_low and domain.high == inf:
        return {"type": kind, "operator": "greaterThan", "formula1": f"{domain.low:G}"}
    if domain.open_low or domain.open_high:
        return {"type": "custom", "formula1": is_allowed(item, Formula(address, None)).text}
    low, high = max(domain.low, -LARGEST), min(domain.high, LARGEST)
    return {"type": kind, "operator": "between", "formula1": f"{low:G}", "formula2": f"{high:G}"}


def is_allowed(item: Input, cell: Formula) -> Formula:
    if item.kind == "choice":
        return OR(*(TRIM(cell).equals(choice) for choice in item.choices))
    domain = item.domain
    limits = [cell > domain.low if domain.open_low else cell >= domain.low] if domain.low > -inf else []
    if domain.high < inf:
        limits.append(cell < domain.high if domain.open_high else cell <= domain.high)
    return AND(ISNUMBER(cell), *limits) if limits else ISNUMBER(cell)


def input_problem(items: Mapping[str, Input], cells: Mapping[str, Formula]) -> Formula:
    """What is wrong with the model's inputs, or empty text."""
    cases: list[tuple[Term, Term]] = []
    for name, item in items.items():
        allowed = is_allowed(item, cells[name])
        fine = allowed if name in RULE_REQUIRED.split() else OR(is_blank(cells[name]), allowed)
        cases.append((NOT(IFERROR(fine, False)), f"{item.label} must be {item.allowed}."))
    if not has_coefficients(cells):
        return first_of(*cases, otherwise="")
    right, left = ([cells[name] for name in names] for names in (RIGHT_LOSSES, LEFT_LOSSES))
    for side, losses in ("right", right), ("left", left):
        cases.append(
            (AND(MAX(*losses) > 0, MIN(*losses) < 0), f"The {side} side's losses must share one sign.")
        )
    if kind_of(cells) is DecisionKind.CHOICE:
        cases.append(
            (MAX(*left) > 0, "In a choice acting does harm on the left, so no left loss can be above 0.")
        )
    cases.append((MAX(*right, *left) <= 0, "At least one loss must be above 0."))
    return first_of(*cases, otherwise="")


def range_problem(item: Input, cell: Formula, ends: Range) -> Formula:
    """What is wrong with an input's range, or empty text."""
    stated = IF(is_blank(cell), item.default, cell) if item.default not in (None, inf) else cell
    fine = AND(
        *(is_allowed(item, end) for end in ends), ISNUMBER(stated), ends.low <= stated, stated <= ends.high
    )
    problem = f"{item.label}: give a low and a high end that enclose its value, or neither."
    return IF(IFERROR(OR(AND(*map(is_blank, ends)), fine), False), "", problem)


def problems_of_ranges(
    items: Mapping[str, Input], cells: Mapping[str, Formula], ranges: Mapping[str, Range]
) -> list[Formula]:
    each = [range_problem(items[name], cells[name], ends) for name, ends in ranges.items()]
    return [*each, _sign_problem(cells, ranges)] if ranges else []


def _sign_problem(cells: Mapping[str, Formula], ranges: Mapping[str, Range]) -> Formula:
    """What is wrong with the signs at the ends of the losses' ranges, or empty text."""
    cases = []
    for names in RIGHT_LOSSES, LEFT_LOSSES:
        for end in 0, 1:
            ends = [ranges[name][end] if name in ranges else cells[name] for name in names]
            losses = [
                IF(ISNUMBER(own), own, IF(ISNUMBER(cells[name]), cells[name], 0))
                for name, own in zip(names, ends, strict=True)
            ]
            cases.append(AND(MAX(*losses) > 0, MIN(*losses) < 0))
    return IF(OR(*cases), "A side's losses must share one sign, also at the ends of their ranges.", "")


def blank_or(cell: Formula) -> Formula:
    """A copy of a cell in which a blank does not become 0."""
    return IF(is_blank(cell), "", cell)
