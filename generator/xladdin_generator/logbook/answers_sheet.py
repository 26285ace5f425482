"""The sheet Answers: the target, the costs and beliefs, and what things are called."""

from collections.abc import Mapping
from typing import NamedTuple

from xladdin.advice.answers import STATES
from xladdin.functions.inputs import (
    ANY_NUMBER,
    LEFT_LOSSES,
    MODEL_INPUTS,
    NOT_NEGATIVE,
    PERSISTENCE,
    POSITIVE,
    Domain,
    Input,
)
from xladdin_generator.formulas.fields import entry, input_problem, is_allowed, range_problem
from xladdin_generator.formulas.protocol import SPECIFICATION, Range, stated_or
from xladdin_generator.formulas.workings import Block, Workings
from xladdin_generator.logbook.contents import Measure, Setup
from xladdin_generator.logbook.filtering.node_model import Assumptions
from xladdin_generator.logbook.filtering.variations import variations
from xladdin_generator.workbook.display import display_for
from xladdin_generator.workbook.further.answer_cells import AnswerCells, has_answers
from xladdin_generator.workbook.inputs_panel import unit_of
from xladdin_generator.workbook.loss_table import loss_table
from xladdin_generator.xlsx.book import Area, Sheet
from xladdin_generator.xlsx.formula import Formula, term
from xladdin_generator.xlsx.functions import IF, IFERROR, OR, TRIM, is_blank
from xladdin_generator.xlsx.lookups import COUNTA
from xladdin_generator.xlsx.theme import AUTO

WIDTHS = (46, 17, 12, 12, 12, 10, 70)
_VALUE, _LOW, _HIGH, _HELP = 2, 4, 5, 7
_TARGETS = {
    Measure.READINGS: Input("target", "Target", "What a reading should be.", ANY_NUMBER, unit="{unit}"),
    Measure.COUNTS: Input(
        "target",
        "Target rate",
        "The share of faulty items when nothing is wrong.",
        Domain(0, 1, open_high=True),
    ),
    Measure.EVENTS: Input(
        "target", "Target rate", "The events for each unit of exposure when nothing is wrong.", NOT_NEGATIVE
    ),
}
_SPREAD = Input(
    "sd",
    "Spread of single readings, if known",
    "Their standard deviation. Left blank, it is estimated for each line.",
    POSITIVE,
    unit="{unit}",
)
_WORDS = {
    "title": ("Title", "It heads the first sheet."),
    "action": ("The action", "What acting means, as a command: stop the line."),
    "unit": ("Unit", "It changes labels, not numbers."),
    "currency": ("Currency", "It changes labels, not numbers."),
}
_SIDES = ("too low a result", "too high a result")
_INPUTS = {**MODEL_INPUTS, PERSISTENCE.name: PERSISTENCE}
_RATES = {f"answer_{name}" for name in ("on_target_within", "large_deviation")} | {
    f"answer_{key}_at_{number}" for key in ("being_off_costs", "being_off_left_costs") for number in (1, 2)
}


class Given(NamedTuple):
    target: Formula
    sd: Formula
    words: Mapping[str, Formula]
    runs: list[Assumptions]
    corners: list[Assumptions]
    problem: Formula
    """What is wrong with the answers, or empty text."""


class _Form:
    """Writes the sheet from the top down."""

    def __init__(self, sheet: Sheet, row: int) -> None:
        self.sheet, self.row = sheet, row
        self.problems: list[Formula] = []
        self.cells: dict[str, Formula] = {}
        """By the name of the model's input."""
        self.ranges: dict[str, Range] = {}
        self._units: list[tuple[int, Input]] = []

    def header(self, text: str) -> None:
        self.row += 2
        self.sheet.band(self.row, 1, _HELP, text, "header text")

    def field(self, item: Input, value: object, name: str, optional: bool = False) -> Formula:
        self.row += 1
        self.sheet.put(self.row, 1, item.label, "label")
        self.sheet.put(self.row, _HELP, item.help, "note")
        self._units.append((self.row, item))
        cell = entry(self.sheet, self.row, _VALUE, item, value, name)
        fine = OR(is_blank(cell), is_allowed(item, cell)) if optional else is_allowed(item, cell)
        self.problems.append(IF(IFERROR(fine, False), "", f"“{item.label}” must be {item.allowed}."))
        return cell

    def ends(self, item: Input, cell: Formula, ends: tuple[float, float]) -> Range:
        low, high = (
            entry(self.sheet, self.row, column, item, float(value), f"{end}_{item.name}")
            for column, end, value in zip((_LOW, _HIGH), Range._fields, ends, strict=True)
        )
        self.problems.append(range_problem(item, cell, Range(low, high)))
        return Range(low, high)

    def word(self, key: str, value: str) -> Formula:
        self.row += 1
        label, meaning = _WORDS[key]
        self.sheet.put(self.row, 1, label, "label")
        self.sheet.put(self.row, _HELP, meaning, "note")
        return self.sheet.band(self.row, _VALUE, _LOW, value or None, "entry words", f"word_{key}")

    def add_units(self, words: Mapping[str, Formula]) -> None:
        for row, item in self._units:
            self.sheet.put(row, _VALUE + 1, unit_of(item, words), "aside")


def fill_answers(sheet: Sheet, stored: Block, workings: Workings, setup: Setup) -> Given:
    """What the sheet itself shows rests on `stored`. The models go into `workings`."""
    form = _Form(sheet, 2)
    sheet.put(1, 1, "Your answers", "title")
    sheet.heights[1] = 27
    sheet.put(2, 1, setup.words.note or "Change the yellow boxes. Select one to read what it means.", "note")
    form.header("What you measure")
    target = form.field(_TARGETS[setup.measure], setup.target, "log_target")
    has_spread = setup.measure is Measure.READINGS
    sd = form.field(_SPREAD, setup.sd, "log_sd", optional=True) if has_spread else term("")
    asked = _ask(form, stored, setup) if has_answers(setup.answers) else None
    _other_inputs(form, setup)
    form.header("What you call things")
    in_percent = setup.measure is Measure.COUNTS
    keys = [key for key in _WORDS if not (in_percent and key == "unit")]
    words = {"unit": term("")} | {
        key: stored.let(key, TRIM(form.word(key, getattr(setup.words, key)))) for key in keys
    }
    # The answers show their rates in percent, and the model's inputs as shares.
    form.add_units(words | {"unit": term("share")} if in_percent else words)
    if asked:
        labels = words | {"unit": term("of all items")} if in_percent else words
        left, right = _SIDES[::-1] if setup.shortfall else _SIDES
        asked.add_units(labels | {"left": term(left), "right": term(right)})
    if in_percent:
        _take_as_shares(form)

    block = workings.block("Inputs")
    cells = {name: form.cells[name] if name in form.cells else block.let(name, "") for name in _INPUTS}
    cells |= _loss_cells(form, setup, words, target)
    if not has_spread:
        # A count has no loss on the low side unless one is given.
        cells[LEFT_LOSSES[0]] = block.let("left loss", stated_or(cells[LEFT_LOSSES[0]], 0))
    runs, corners = variations(workings, cells, form.ranges)
    modelled = {name: item for name, item in MODEL_INPUTS.items() if name != "se"}
    problems = [*form.problems, input_problem(modelled, cells), runs[0].model.loss.problem]
    problem = display_for(block, *problems).problem
    # A stored result must depend on the typed cells directly: see `log_book`.
    shown = sheet.band(3, 1, _HELP, IF(COUNTA(typed_answers(sheet)) >= 0, problem, ""), "text")
    sheet.highlight(Area(3, 1, 3, _HELP), shown.differs(""), "warning")
    return Given(target, sd, words, runs, corners, problem)


def typed_answers(sheet: Sheet) -> Formula:
    """The columns that hold all yellow cells."""
    return Formula(f"{sheet.prefix}$B:$E", [])


def _ask(form: _Form, block: Block, setup: Setup) -> AnswerCells:
    form.header("What goes wrong, and what it costs until the next check")
    stated = {
        name: Formula(f"in_{name}", setup.model[name]) if name in _unanswered(setup) else Formula('""', None)
        for name in ("prior", "null_width", *LEFT_LOSSES)
    }
    asked = AnswerCells(form.sheet, block, setup.answers, form.row)
    if setup.answers.something_is_wrong is not None:
        form.sheet.put(form.row + 1, _HELP, "How often a new fault has arisen since the last check.", "note")
    formulas = asked.ask(stated)
    form.row = asked.row
    form.problems.append(asked.problem)
    form.cells |= {name: formulas[f"in_{name}"] for name in _INPUTS if f"in_{name}" in formulas}
    if "low_p_null" in formulas:
        form.ranges["p_null"] = Range(formulas["low_p_null"], formulas["high_p_null"])
    return asked


def _unanswered(setup: Setup) -> list[str]:
    """The stated inputs that no answer gives."""
    answered = {
        name for key, names in STATES.items() if getattr(setup.answers, key) is not None for name in names
    }
    return [name for name in _INPUTS if name in setup.model.keys() - answered]


def _other_inputs(form: _Form, setup: Setup) -> None:
    """The inputs and ranges that the scenario states as such, and not in plain words."""
    ranged = setup.ranges.keys() - form.ranges.keys()
    names = [name for name in _INPUTS if name in _unanswered(setup) or name in ranged]
    if names:
        form.header("The model's inputs" + (", with a low and a high end where unsure" if ranged else ""))
    for name in names:
        item = _INPUTS[name]
        if name in form.cells:
            form.row += 1
            form.sheet.put(form.row, 1, item.label, "label")
            form.sheet.put(form.row, _VALUE, form.cells[name], "result", AUTO)
        else:
            form.cells[name] = form.field(item, setup.model.get(name), f"in_{name}", optional=True)
        if name in ranged:
            form.ranges[name] = form.ends(item, form.cells[name], setup.ranges[name])


def _loss_cells(
    form: _Form, setup: Setup, words: Mapping[str, Formula], target: Formula
) -> dict[str, Formula]:
    """Those of a loss curve or of specification limits, if the scenario has either."""
    if not (table := loss_table(setup.model)):
        return {}
    table = table._replace(lines=[line for line in table.lines if f"{SPECIFICATION}target" not in line.cells])
    cells = table.write(form.sheet, form.row + 2, lambda item: unit_of(item, words))
    return cells | {f"{SPECIFICATION}target": target} if "specification" in setup.model else cells


def _take_as_shares(form: _Form) -> None:
    """Show the rates in percent, so that a typed 2 is 2%. A pasted 2 is 200%, and is refused."""
    sheet = form.sheet
    addresses = {sheet.book.names.get(name) for name in (*_RATES, "log_target")}
    for place, cell in sheet.cells.items():
        if (rate := sheet.reference(Area(*place, *place), cell.value)).text in addresses:
            sheet.cells[place] = cell._replace(number_format="0.0#%")
            too_large = f"The rate in row {place[0]} must be below 100%. Type it with a % sign."
            form.problems.append(IF(IFERROR(rate >= 1, False), too_large, ""))
