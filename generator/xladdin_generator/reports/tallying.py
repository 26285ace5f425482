"""Reading a table into a tally, without the rows that are no data."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from xladdin.errors import InputError, shown
from xladdin_generator.reports.omissions import Fault
from xladdin_generator.reports.running_totals import refuse_unstated_running_totals
from xladdin_generator.reports.settings import Kind, ReportScenario
from xladdin_generator.reports.tally import Tally
from xladdin_generator.tabular.cells import UNSAVED_FORMULA
from xladdin_generator.tabular.headers import LaterHeaders
from xladdin_generator.tabular.opening import open_table
from xladdin_generator.tabular.summary_words import named_rows, places_of
from xladdin_generator.tabular.table import Batch, Table
from xladdin_generator.tabular.totals import Totals, TotalsSearch
from xladdin_generator.tabular.units_row import units_row
from xladdin_generator.text.progress import progress


def read_tally(data: Any, scenario: ReportScenario) -> Tally:
    """Only the whole table shows which rows are totals, so a table that has some is read twice."""
    table, settings = _opened(data, scenario), scenario.data
    tally, figures = Tally(table, scenario), settings.measured or (settings.s,)
    positions = [*map(table.position, figures)]
    labels = [*map(table.position, settings.labels)]
    headers = LaterHeaders(table, [*tally.positions.values()], positions)
    search, any_named, units = TotalsSearch(positions, labels), False, dict[int, str]()
    for batch in _batches(table, tally):
        named = [] if settings.keep_totals else named_rows(batch)
        numbers, groups = tally.add(batch, places_of(named))
        columns, any_named = [numbers[name].values for name in figures], any_named or bool(named)
        values = columns[0][None] if len(columns) == 1 else np.array(columns)
        if tally.rows_read == batch.rows.size:
            units = units_row(batch, values, positions, labels, scenario.words.unit)
        headers.add(batch, values)
        if not settings.keep_totals:
            search.add(batch, named, values, groups)
    if not tally.rows_read:
        raise InputError("There are no rows below the header. Check that this is the right file.")
    found = search.totals(named_only=bool(settings.cumulative) or settings.kind is Kind.MEANS)
    if found.doubtful and settings.keep_totals is None:
        if settings.kind is Kind.COUNTS:
            refuse_unstated_running_totals(tally.observations, 2 * len(tally.groups), settings)
        raise _ambiguous(found)
    no_data = {
        Fault.TOTAL: found.certain | found.doubtful,
        Fault.HEADER: headers.repeated,
        Fault.UNITS: units,
    }
    # A named row that stays must also face the question of what its 1,234 means.
    if any(no_data.values()) or (any_named and tally.reader.mark is None):
        tally = _read_again(table, scenario, no_data, tally.rows_read)
    tally.remarks += [
        f"Row {row} ({shown(cell)}) was counted as data, since its figures do not sum up other rows."
        for row, cell in found.counted.items()
    ]
    if any(own.cell == UNSAVED_FORMULA for own in tally.omissions.listed()):
        tally.remarks.append("To give its formulas their results, open the file in Excel and save it.")
    return tally


def _read_again(
    table: Table, scenario: ReportScenario, no_data: dict[Fault, dict[int, str]], rows_read: int
) -> Tally:
    tally, left_out = Tally(table, scenario), [row for rows in no_data.values() for row in rows]
    for batch in _batches(table, tally):
        if (kept := ~np.isin(batch.rows, left_out)).any():
            tally.add(batch.only(kept))
    tally.rows_read = rows_read
    for fault, cells in no_data.items():
        tally.omissions.add_rows(fault, cells)
    return tally


def _opened(data: Any, scenario: ReportScenario) -> Table:
    settings = scenario.data
    table = open_table(
        data, settings.columns, settings.sheet, settings.encoding, settings.labels, settings.hidden_rows
    )
    if settings.kind is Kind.SUMMARIES and not (
        table.has(settings.s) and (table.has(settings.se) or "se" in scenario.model or settings.error_columns)
    ):
        raise InputError(
            f"It lacks the columns {settings.s} and {settings.se} of ready summaries. For raw data, name the "
            'column under [data], like value = "weight", or count = "defects" with size = "checked".'
        )
    return table


def _batches(table: Table, tally: Tally) -> Iterator[Batch]:
    return progress(table.batches([*tally.positions.values()]), "Reading", 100, lambda batch: batch.progress)


def _ambiguous(found: Totals) -> InputError:
    row, cell = min(found.doubtful.items())
    more = f" (So may {len(found.doubtful) - 1:,} more.)" if len(found.doubtful) > 1 else ""
    return InputError(
        f"Row {row} ({shown(cell)}) is ambiguous: it may hold totals or data, and its figures do not show "
        f"which.{more} Under [data], set keep_totals = false to leave it out, or keep_totals = true to count "
        "every row."
    )
