"""The column of inputs on the left of a decision sheet."""

from collections.abc import Callable, Mapping
from math import inf
from typing import Any, NamedTuple

from xladdin.advice.words import DecisionKind
from xladdin.functions.inputs import LEFT_LOSSES, MODEL_INPUTS, RIGHT_LOSSES, Input
from xladdin.functions.loss_shapes import LOSS_CURVE, SPECIFICATION
from xladdin.model.band import eagerness
from xladdin_generator.formulas.fields import entry
from xladdin_generator.formulas.protocol import Range, has_coefficients, kind_of
from xladdin_generator.scenario.checked_scenario import Scenario
from xladdin_generator.scenario.model_tables import OF_A_COUNT, SETTABLE
from xladdin_generator.scenario.tables import LONGEST_TEXT
from xladdin_generator.workbook.loss_table import loss_table
from xladdin_generator.workbook.sheet_arithmetic import filled
from xladdin_generator.workbook.typed_readings import Readings
from xladdin_generator.xlsx.book import Area, Sheet, Validation
from xladdin_generator.xlsx.formula import Formula, Term, term
from xladdin_generator.xlsx.functions import IF, is_blank
from xladdin_generator.xlsx.theme import AUTO

WIDTHS = (26, 7, 12, 8.5, 8.5, 17)
_LABEL, _SYMBOL, _VALUE, _LOW, _HIGH, _UNIT = range(1, 7)
_COEFFICIENTS = (*RIGHT_LOSSES, *LEFT_LOSSES)
_GROUPS = {
    "Data": ("s", "se", "df", *OF_A_COUNT),
    "Beliefs": ("p_null", "null_width", "decay", "decay_left", "share_right", "prior"),
    "Costs": ("action_cost", *_COEFFICIENTS, "loss_cap"),
    "Wording": ("side",),
}
_WORD_FIELDS = {
    "action": ("The action", "What acting means, as a command: stop the line."),
    "right": ("A deviation to the right is", "What a positive deviation means: too little paint."),
    "left": ("A deviation to the left is", "What a negative deviation means: too much paint."),
    "unit": ("Unit", "The unit of the deviation. It changes labels, not numbers."),
    "currency": ("Currency", "The unit of the costs. It changes labels, not numbers."),
}


class Panel(NamedTuple):
    cells: dict[str, Formula]
    ranges: dict[str, Range]
    words: Mapping[str, Formula]
    last_row: int
    problem: Term = ""
    """What is wrong with the answers that give some of the cells, or empty text."""
    readings: Readings | None = None

    def with_readings(self, readings: Readings) -> "Panel":
        problem = IF(is_blank(term(self.problem)), readings.problem, self.problem)
        return self._replace(
            cells=self.cells | readings.estimate(self.cells), problem=problem, readings=readings
        )

    @property
    def kind(self) -> DecisionKind:
        return kind_of(self.cells)


def entry_panel(
    sheet: Sheet,
    top: int,
    scenario: Scenario,
    free_ranges: bool,
    answered: Callable[[Mapping[str, Formula]], Mapping[str, Formula]] = lambda _: {},
    items: Mapping[str, Input] = SETTABLE,
) -> Panel:
    """Inputs to change. Without `free_ranges`, a range is offered only where it is cheap or was stated.

    `answered` takes the inputs' cells and returns, by cell name, the formulas that are to replace some.
    """
    table = loss_table(scenario.model)
    shown = _without_coefficients(items) if table else items
    rows = _frame(
        sheet, top, ["Value", "Low", "High"], shown, more_costs=1 + len(table.lines) if table else 0
    )
    words = _word_cells(sheet, max(rows.values()), scenario)
    stated = {name: item.default for name, item in items.items()} | scenario.model | {"s": scenario.s}
    stated = {name: None if value == inf else value for name, value in stated.items()}
    formulas = answered({name: Formula(f"in_{name}", value) for name, value in stated.items()})

    def cell(name: str, column: int, prefix: str, value: Any) -> Formula:
        if (label := f"{prefix}_{name}") in formulas:
            return sheet.put(rows[name], column, formulas[label], "result", AUTO, label)
        return entry(sheet, rows[name], column, items[name], value, label)

    cells = {"kind": term(scenario.kind.value)} if scenario.kind is DecisionKind.CHOICE else {}
    ranges = {}
    if table:
        cells |= dict.fromkeys(_COEFFICIENTS, term(""))
        cells |= table.write(sheet, rows["loss_cap"] + 1, lambda item: unit_of(item, words))
    for name, item in shown.items():
        cells[name] = cell(name, _VALUE, "in", stated[name])
        offered = free_ranges or eagerness(name) or name in ("p_null", *scenario.ranges)
        if offered and item.kind == "number" and name in MODEL_INPUTS:
            low, high = scenario.ranges.get(name, (None, None))
            ranges[name] = Range(cell(name, _LOW, "low", low), cell(name, _HIGH, "high", high))
        else:
            sheet.row(rows[name], _LOW, [None, None], "label")
        sheet.put(rows[name], _UNIT, unit_of(item, words), "aside")
    return Panel(cells, ranges, words, max(rows.values()) + len(words), formulas.get("problem", ""))


def data_boxes(top: int) -> Area:
    """The cells of s, se and df, under the header and their heading."""
    return Area(top + 2, _VALUE, top + 4, _VALUE)


def described_inputs(scenario: Scenario) -> Mapping[str, Input]:
    """The inputs on a scenario's decision sheet, by their names in its file."""
    shapes = {item.name: item for item in (LOSS_CURVE, SPECIFICATION) if item.name in scenario.model}
    return {**_without_coefficients(SETTABLE), **shapes} if shapes else SETTABLE


def _without_coefficients(items: Mapping[str, Input]) -> Mapping[str, Input]:
    return {name: item for name, item in items.items() if name not in _COEFFICIENTS}


def _word_cells(sheet: Sheet, under: int, scenario: Scenario) -> dict[str, Formula]:
    rule = {"type": "textLength", "operator": "lessThanOrEqual", "formula1": str(LONGEST_TEXT)}
    words = {}
    for row, (key, (label, prompt)) in enumerate(_WORD_FIELDS.items(), under + 1):
        sheet.band(row, _LABEL, _SYMBOL, label, "label")
        words[key] = sheet.band(row, _VALUE, _UNIT, getattr(scenario.words, key) or None, "entry words")
        sheet.validations.append(
            (Area(row, _VALUE, row, _VALUE), Validation(rule, label, prompt, "Shorten it."))
        )
    return words


def linked_panel(
    sheet: Sheet, top: int, sources: Mapping[str, Formula], changed: Mapping[str, Formula], base: Panel
) -> Panel:
    """Inputs that follow other cells. `changed` is true of those that differ from the decision sheet's."""
    shown = SETTABLE if has_coefficients(base.cells) else _without_coefficients(SETTABLE)
    rows = _frame(sheet, top, ["Value", None, None], shown)
    cells = dict(base.cells)
    for name, item in shown.items():
        cells[name] = sheet.put(rows[name], _VALUE, sources[name], "result", AUTO)
        sheet.band(
            rows[name], _LOW, _HIGH, IF(changed[name], "◄ changed", "") if name in changed else None, "flag"
        )
        sheet.put(rows[name], _UNIT, unit_of(item, base.words), "aside")
    return Panel(cells, {}, base.words, max(rows.values()), base.problem, base.readings)


def unit_of(item: Input, words: Mapping[str, Formula]) -> Formula | None:
    fallbacks = {"unit": "unit", "currency": "money"}
    fields = {key: IF(is_blank(words[key]), fallback, words[key]) for key, fallback in fallbacks.items()}
    return filled(item.unit, **fields) if item.unit else None


def _frame(
    sheet: Sheet, top: int, headers: list[str | None], items: Mapping[str, Input], more_costs: int = 0
) -> dict[str, int]:
    """Write the labels, and return each input's row. Rows are left free for `more_costs`."""
    sheet.row(top, _LABEL, ["Inputs", None], "header")
    sheet.row(top, _VALUE, headers, "header number")
    sheet.put(top, _UNIT, "Unit", "header")
    row, rows = top, {}
    for group, names in _GROUPS.items():
        row += 1
        sheet.band(row, _LABEL, _UNIT, group, "group")
        for name in filter(items.__contains__, names):
            row = rows[name] = row + 1
            sheet.put(row, _LABEL, items[name].label, "label")
            sheet.put(row, _SYMBOL, items[name].symbol or None, "aside")
        row += more_costs if group == "Costs" else 0
    return rows
