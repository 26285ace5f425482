"""The decision workbook of a scenario."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from xladdin.advice.words import DecisionKind
from xladdin.errors import unknown
from xladdin_generator.files.writing import StrPath
from xladdin_generator.formulas.snapshot import Snapshot
from xladdin_generator.formulas.workings import Workings
from xladdin_generator.scenario.checked_scenario import Scenario
from xladdin_generator.scenario.counted import CountScenario
from xladdin_generator.scenario.loading import Source, load_scenario
from xladdin_generator.workbook import typed_readings
from xladdin_generator.workbook.about import add_about
from xladdin_generator.workbook.copies import guard_copies
from xladdin_generator.workbook.counts.count_book import count_book
from xladdin_generator.workbook.decision import (
    TOP,
    USUAL_HINT,
    Tools,
    add_hint,
    decision_frame,
    fill_decision,
)
from xladdin_generator.workbook.further import answer_cells
from xladdin_generator.workbook.further.actions_sheet import add_ladder
from xladdin_generator.workbook.further.frame import Context, side_in_question
from xladdin_generator.workbook.further.habit_sheet import add_habit
from xladdin_generator.workbook.further.in_words import fill_in_words
from xladdin_generator.workbook.further.readings_sheet import fill_readings
from xladdin_generator.workbook.further.think_sheet import add_thinking
from xladdin_generator.workbook.further.what_matters import add_what_matters, spans_of
from xladdin_generator.workbook.inputs_panel import Panel, data_boxes, described_inputs, entry_panel
from xladdin_generator.workbook.modes import MODES
from xladdin_generator.workbook.sensitivity import SensitivitySheet
from xladdin_generator.workbook.typed_readings import Readings
from xladdin_generator.xlsx.book import Book, Sheet
from xladdin_generator.xlsx.formula import Formula, Term
from xladdin_generator.xlsx.functions import IF
from xladdin_generator.xlsx.saving import save, workbook_path


def build(
    scenario: Source,
    output: StrPath | None = None,
    formulas: str = "plain",
    changes: Mapping[str, Any] | None = None,
    force: bool = False,
) -> Path:
    """Write the workbook of a scenario file, a template or a dict, and return its path.

    `changes` replaces inputs of `[model]`, or `s`. Only `force` replaces a workbook that was edited.
    """
    if formulas not in MODES:
        raise unknown("kind of formulas", formulas, MODES)
    loaded = load_scenario(scenario, changes)
    path = workbook_path(output or f"{loaded.name}.xlsx", force)
    book = (
        count_book(loaded, formulas) if isinstance(loaded, CountScenario) else decision_book(loaded, formulas)
    )
    save(path, MODES[formulas].to_parts(book))
    return path


@np.errstate(all="ignore")
def decision_book(scenario: Scenario, formulas: str = "plain") -> Book:
    book = Book(scenario.words.title)
    # A scenario in plain words opens on them.
    in_words = (
        book.add("In words", answer_cells.WIDTHS, one_page=True)
        if answer_cells.has_answers(scenario.answers)
        else None
    )
    sheet = decision_frame(book, "Decision", scenario.words.title)
    calculator = MODES[formulas].calculator(book)
    tools = Tools(book, calculator, Workings(book, "Chart data", stores_results=True))
    asked = None
    if in_words:
        asked = answer_cells.AnswerCells(
            in_words, tools.workings.block("Answers"), scenario.answers, TOP, scenario.kind
        )
    panel = entry_panel(
        sheet, TOP, scenario, calculator.ranges_are_free, asked.ask if asked else lambda _: {}
    )
    # Readings are held against a target, which a choice and deviations in percent do not have.
    takes_readings = scenario.kind is DecisionKind.FAULT and not scenario.data.get("percent")
    readings_sheet = book.add("Readings", typed_readings.WIDTHS, freeze="A6") if takes_readings else None
    if readings_sheet:
        block = tools.workings.block("Readings")
        panel = panel.with_readings(
            Readings(readings_sheet, block, scenario, panel.cells, panel.words["right"])
        )
    findings = fill_decision(tools, sheet, panel, scenario.words.note, named=True)
    sensitivity = SensitivitySheet(tools, scenario, panel)

    snapshot = Snapshot(tools.workings.block("As at build time"))
    further = findings.case.further(side_in_question(findings))
    context = Context(tools, scenario, panel, findings, further, snapshot)
    if readings_sheet and panel.readings:
        fill_readings(context, readings_sheet, panel.readings)
    best_action = add_ladder(context) if scenario.actions else None
    _add_hint(sheet, panel, best_action)
    spans = spans_of(context)
    add_habit(context)
    add_thinking(context, {name: span.sweep for name, span in spans.items()})
    add_what_matters(context, spans)
    fill_in_words(
        context, in_words or book.add("In words", answer_cells.WIDTHS, one_page=True), asked, best_action
    )

    MODES[formulas].add_sheets(book)
    add_about(book, calculator.limits, items=described_inputs(scenario))
    sensitivity.fill(findings.case, findings.display)
    for visible in [one for one in book.sheets if not one.hidden]:
        guard_copies(tools.workings, visible)
    return book


def _add_hint(sheet: Sheet, panel: Panel, best_action: Formula | None) -> None:
    hint: Term = USUAL_HINT if best_action is None else best_action
    if panel.readings:
        used = sheet.book.define("out_readings_used", panel.readings.used)
        hint = IF(used, "The Readings sheet gives the estimate, so the three grey boxes are not used.", hint)
        sheet.highlight(data_boxes(TOP), used, "built")
    add_hint(sheet, hint, "note" if best_action is None else "heading")
