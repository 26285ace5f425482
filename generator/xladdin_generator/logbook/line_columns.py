"""Workings that sum up all checks of a line."""

from collections.abc import Callable, Iterable

from xladdin_generator.logbook.filtering.records import span
from xladdin_generator.logbook.ordering import Order
from xladdin_generator.xlsx.formula import Formula, Term
from xladdin_generator.xlsx.functions import AND, IF, IFERROR, Function
from xladdin_generator.xlsx.lookups import SUMIF, where


class LineColumns:
    """Each method gives a cell for each check. It holds 0, at no cost in time, unless `wanted`."""

    def __init__(self, order: Order, wanted: Term = True) -> None:
        self._order, self._wanted = order, wanted

    def by_check(self, label: str, contents: Iterable[Term]) -> list[Formula]:
        rows = zip(self._order.rows, contents, strict=True)
        return [row.record.let(label, IF(self._wanted, content, 0)) for row, content in rows]

    def totals(self, label: str, contents: Iterable[Term]) -> list[Formula]:
        values = span(self.by_check(label, contents))
        return self._by_line(f"{label}, in all", lambda series: SUMIF(self._order.series, series, values))

    def summaries(self, label: str, summary: Function, contents: Iterable[Term]) -> list[Formula]:
        """`summary`, such as MEDIAN, of each line's values that are not negative, and 0 if there are none."""
        values = span(self.by_check(label, contents))

        def of_series(series: Formula) -> Formula:
            return IFERROR(summary(where(self._order.series.equals(series) * (values >= 0), values)), 0)

        return self._by_line(f"{label}, of the line", of_series)

    def _by_line(self, label: str, of_series: Callable[[Formula], Formula]) -> list[Formula]:
        """A result that is worked out in a line's first row and repeated in its others."""
        cells: list[Formula] = []
        for row in self._order.rows:
            own = IF(AND(self._wanted, row.used), of_series(row.series), 0)
            cells.append(row.record.let(label, IF(row.first, own, cells[-1]) if cells else own))
        return cells
