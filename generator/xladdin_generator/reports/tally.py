"""What is kept of a table as its rows go by."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np

from xladdin.errors import InputError
from xladdin.inference.moments import Marks, Positions
from xladdin_generator.reports.constants import allow_infinity, constants_in
from xladdin_generator.reports.groups import Groups
from xladdin_generator.reports.observations import Observations, Omit, read_totals
from xladdin_generator.reports.omissions import Fault, Omissions
from xladdin_generator.reports.over_time.recorded_actions import RecordedActions
from xladdin_generator.reports.part_columns import PartColumns
from xladdin_generator.reports.settings import Kind, ReportScenario
from xladdin_generator.tabular.cells import Cells, chosen, is_blank, texts
from xladdin_generator.tabular.numbers import NumberReader, Numbers
from xladdin_generator.tabular.table import Batch, Table

_IN_UNIT = ("s", "se", "low", "high", "target", "sd", "null_width", "large_deviation", "on_target_within")


class Tally:
    def __init__(self, table: Table, scenario: ReportScenario) -> None:
        settings = self.settings = scenario.data
        self.sheet = table.sheet
        self.constants = constants_in(table, settings)
        self.groups = Groups(settings.labels, settings.group_a_row)
        self.omissions = Omissions()
        self.remarks: list[str] = []
        self.rows_read = self.rows_used = self.rows_unlabelled = 0
        target = settings.target if settings.value and not isinstance(settings.target, str) else None
        whole = bool(settings.count) and not settings.exposure
        self._plain_reader = NumberReader(settings.decimal, table.separator, scenario.words.unit)
        self.reader = NumberReader(settings.decimal, table.separator, scenario.words.unit, target, whole)
        names = [*settings.labels, *settings.measured, *(own.column for own in self.constants.values())]
        self.part_columns = PartColumns(table, settings, names)
        self.positions = self.part_columns.positions | {name: table.position(name) for name in names}
        self.actions = RecordedActions(settings.acted)
        if settings.acted:
            self.positions = {settings.acted: table.position(settings.acted)} | self.positions
        self._figure_columns = names[len(settings.labels) :]
        error = [*settings.error_columns.values()] or ([] if "se" in scenario.model else [settings.se])
        self._needed = settings.measured or (settings.s, *error)
        self._unlabelled = np.zeros(0, bool)
        self._observed: defaultdict[str, list[Observations]] = defaultdict(list)
        self._dropped: list[Positions] = []
        self.bounds: list[Observations] = []
        """The cells such as <490, with that number as their value."""
        self.dropped_sizes: list[Observations] = []
        """The rows of totals that could not be used, with their size as their value."""

    @cached_property
    def observations(self) -> Observations:
        """Once all rows are in. Controls that stand beside their variants form further groups, in order."""
        controls = [
            own._replace(group=own.group + len(self.groups)) for own in self._observed.pop("control", [])
        ]
        return Observations.joined(self._observed.pop("own") + controls)

    @cached_property
    def _columns_in_unit(self) -> set[str]:
        """Those whose figures are in the scenario's unit."""
        settings = self.settings
        if settings.count:
            return set()
        arms = settings.total_columns, settings.control_columns
        of_means = [columns[key] for columns in arms for key in ("mean", "sd") if key in columns]
        return {
            *settings.value,
            *of_means,
            *(own.column for own in self.constants.values() if own.role in _IN_UNIT),
        }

    @property
    def dropped(self) -> Positions:
        """How many values, or rows of totals, could not be used in each group."""
        return np.bincount(np.concatenate(self._dropped), minlength=len(self.groups))

    def add(self, batch: Batch, spared: Sequence[int] = ()) -> tuple[dict[str, Numbers], Positions]:
        """Count the rows; return their numbers by column, and their groups. The `spared` may be totals."""
        settings = self.settings
        cells = {name: batch.columns[self.positions[name]] for name in self._figure_columns}
        labels = {name: batch.columns[self.positions[name]] for name in settings.labels}
        numbers = self._numbers(cells, batch.rows, spared)
        groups = self.groups.assign([*labels.values()], batch.rows)
        if settings.acted:
            self.actions.add(batch.columns[self.positions[settings.acted]], groups, batch.rows)

        def omit(fault: Fault, at_fault: Marks, name: str) -> None:
            self.omissions.add(fault, at_fault, name, cells[name], batch.rows, groups)

        for name, (values, blank) in numbers.items():
            unread = np.isnan(values)
            if unread.any():
                is_prior = "prior" in self.constants and name == self.constants["prior"].column
                omit(Fault.NOT_A_PRIOR if is_prior else Fault.TEXT, unread & ~blank, name)
                omit(Fault.EMPTY, blank & (name in self._needed), name)
        for constant in self.constants.values():
            constant.add(numbers[constant.column], groups, len(self.groups))
        labelled = self._labelled(groups, labels, batch.rows)
        if settings.kind is Kind.SUMMARIES:
            used = labelled & ~np.isnan([numbers[name].values for name in self._needed]).any(axis=0)
            used &= np.all([blank | ~np.isnan(values) for values, blank in numbers.values()], axis=0)
        elif settings.kind is Kind.MEASUREMENTS:
            used = self._add_measurements(groups, batch.rows, numbers, labelled)
            for name in settings.value:
                self._add_bounds(cells[name], numbers[name], groups, batch.rows)
        else:
            used = self._add_totals(groups, batch.rows, numbers, labelled, omit)
        self.part_columns.add(batch, used)
        self.rows_unlabelled += labelled.size - int(np.count_nonzero(labelled))
        self.rows_read += batch.rows.size
        self.rows_used += int(np.count_nonzero(used))
        return numbers, groups

    def _numbers(self, cells: dict[str, Cells], rows: Any, spared: Sequence[int]) -> dict[str, Numbers]:
        settings = self.settings
        coded = {
            own.column: own.numbered(cells[own.column]) for own in self.constants.values() if own.holds_text
        }
        numeric = [name for name in cells if name not in coded]
        if settings.value and self.reader.target is None and "target" in self.constants:
            self._take_target(cells[self.constants["target"].column], rows)
        yes_no = settings.amount is None and bool(settings.count or settings.has_control)
        in_unit = [index for index, name in enumerate(numeric) if name in self._columns_in_unit]
        read = self.reader.read([cells[name] for name in numeric], rows, yes_no, spared, in_unit)
        numbers = dict(zip(numeric, read, strict=True)) | coded
        if df := self.constants.get("df"):
            allow_infinity(numbers[df.column], cells[df.column])
        if p := self.constants.get("p"):
            # Taken at its bound, <0.001 only understates the evidence.
            values, blank = numbers[p.column]
            if (places := np.flatnonzero(np.isnan(values) & ~blank)).size:
                values[places] = self.reader.bounds(chosen(cells[p.column], places), "<≤")
        return numbers

    def _take_target(self, cells: Cells, rows: Any) -> None:
        """A column of targets shows how large the measurements should be, as one target does."""
        with suppress(InputError):
            targets = self._plain_reader.read([cells], rows)[0].values
            # Where the targets differ widely, one of them says nothing about the other rows.
            if np.fmax.reduce(targets) <= 2 * np.fmin.reduce(targets):
                self.reader.target = float(np.nanmedian(targets))

    def _labelled(self, groups: Positions, labels: dict[str, Cells], rows: Any) -> Marks:
        """Which rows have all their labels. The others could belong to any group, so they are left out."""
        fresh = self.groups.labels[self._unlabelled.size :]
        stands_alone = self.settings.group_a_row and not self.settings.time
        lacking = [not (stands_alone or all(label)) for label in fresh]
        self._unlabelled = np.append(self._unlabelled, np.array(lacking, bool))
        if not self._unlabelled.any():
            return np.ones(groups.size, bool)
        for name, cells in labels.items():
            self.omissions.add(Fault.EMPTY, is_blank(texts(cells)), name, cells, rows, groups)
        return ~self._unlabelled[groups]

    def _add_measurements(
        self, groups: Positions, rows: Any, numbers: dict[str, Numbers], labelled: Marks
    ) -> Marks:
        any_used = np.zeros(groups.size, bool)
        for name in self.settings.value:
            values, blank = numbers[name]
            unread = np.isnan(values)
            used = labelled & ~unread
            self._keep("own", Observations(groups, rows, values), used)
            # Where a row is a whole sample, an empty cell only makes that sample smaller.
            self._dropped.append(groups[unread & ~blank if len(self.settings.value) > 1 else unread])
            any_used |= used
        return any_used

    def _add_bounds(self, cells: Cells, numbers: Numbers, groups: Positions, rows: Any) -> None:
        places = np.flatnonzero(np.isnan(numbers.values) & ~numbers.blank)
        if places.size:
            values = self.reader.bounds(chosen(cells, places))
            self.bounds.append(Observations(groups[places], rows[places], values).at(~np.isnan(values)))

    def _add_totals(
        self, groups: Positions, rows: Any, numbers: dict[str, Numbers], used: Marks, omit: Omit
    ) -> Marks:
        settings, values = self.settings, {name: own.values for name, own in numbers.items()}
        arms = {
            arm: Observations(groups, rows, *read_totals(settings, columns, values, omit))
            for arm, columns in (("own", settings.total_columns), ("control", settings.control_columns))
            if columns
        }
        for observed in arms.values():
            used = used & ~np.isnan(observed.value)
        for arm, observed in arms.items():
            self._keep(arm, observed, used)
        self._dropped.append(groups[~used])
        if (sizes := arms["own"].size) is not None:
            self.dropped_sizes.append(Observations(groups, rows, sizes).at(~used & (sizes > 0)))
        return used

    def _keep(self, arm: str, observed: Observations, used: Marks) -> None:
        self._observed[arm].append(observed if used.all() else observed.at(used))
