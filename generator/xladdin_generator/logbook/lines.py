"""Where each line stands after its latest check, and what to do about it."""

from collections.abc import Sequence
from typing import NamedTuple

from xladdin_generator.formulas.workings import Block
from xladdin_generator.logbook.contents import FIRST_DATE, LAST_DATE, PUT_IN_ORDER
from xladdin_generator.logbook.filtering.records import Record, Records, span
from xladdin_generator.logbook.log_sheet import FIX, RowResults
from xladdin_generator.logbook.ordering import Columns, Order
from xladdin_generator.logbook.results import UNSURE
from xladdin_generator.logbook.standings import Landmarks, Standing
from xladdin_generator.workbook.display import NO_VALUE
from xladdin_generator.xlsx.formula import Formula, Term
from xladdin_generator.xlsx.functions import (
    AND,
    IF,
    IFERROR,
    MAX,
    NOT,
    OR,
    SUM,
    TRIM,
    first_of,
    is_blank,
)
from xladdin_generator.xlsx.lookups import (
    COUNTIF,
    DAY,
    ITEM,
    LARGE,
    LEFT,
    MID,
    MONTH,
    POSITION,
    RIGHT,
    UPPER,
    YEAR,
)

MOST_LINES = 40
_DONE = "done"
# For so many checks, an "act" without a yes or a no is asked about.
_CHECKS_REMEMBERED = 3
# From the least urgent to the most.
_URGENCY = ("ignore", _DONE, NO_VALUE, "think", UNSURE, FIX, "act")
_DISORDERED = " of the Log is out of order in time, so the verdicts of its line may be wrong."
_TOO_MANY = f"Only the {MOST_LINES} most urgent lines are listed. The Log has them all."
_EMPTY = "No checks yet. Give your answers on the sheet Answers, then type your figures on the sheet Log."


class Sequenced(NamedTuple):
    """The ranges of all checks, in order of line and time."""

    number: Formula
    series: Formula
    time: Formula
    acted: Formula
    shown: RowResults
    costs: Formula
    landmarks: Landmarks

    @classmethod
    def of(cls, order: Order, standings: Sequence[Standing]) -> "Sequenced":
        shown = RowResults(*map(span, zip(*(own.shown for own in standings), strict=True)))
        landmarks = Landmarks(*map(span, zip(*(own.landmarks for own in standings), strict=True)))
        number, time, acted = (
            span([getattr(row, key) for row in order.rows]) for key in ("number", "time", "acted")
        )
        return cls(
            number, order.series, time, acted, shown, span([own.costs for own in standings]), landmarks
        )


class LineStatus(NamedTuple):
    last: Formula
    """The place of its last row, or 0 if there is no such line."""
    name: Formula
    """Empty if it has none."""
    checked: Formula
    verdict: Formula
    advice: Formula
    misplaced: Formula
    """The number of a row that is out of order, or 0."""


class Overview:
    """The lines, from the most urgent down."""

    def __init__(
        self, block: Block, order: Order, standings: Sequence[Standing], columns: Columns, action: Formula
    ) -> None:
        self.checks = checks = Sequenced.of(order, standings)
        self._block, self._columns, self._action = block, columns, action
        count, verdicts, keys = len(order.rows), [], []
        for place, (row, standing) in enumerate(zip(order.rows, standings, strict=True), 1):
            is_last = AND(row.used, order.rows[place].first) if place < count else row.used
            marks = standing.landmarks
            verdict = first_of(
                (NOT(is_last), ""),
                (OR(marks.broken > 0, marks.misplaced > 0), FIX),
                (marks.latest.equals(0), NO_VALUE),
                (marks.acted > 0, _DONE),
                otherwise=ITEM(checks.shown.verdict, marks.latest),
            )
            verdicts.append(row.record.let("line's verdict", verdict))
            urgency = first_of(
                *((verdicts[-1].equals(word), rank) for rank, word in enumerate(_URGENCY, 1)), otherwise=0
            )
            keys.append(
                row.record.let("urgency", IF(is_blank(verdicts[-1]), 0, urgency * (count + 1) - place))
            )
        self._verdicts, self._keys = span(verdicts), span(keys)
        self.count = block.let("lines", SUM((self._keys > 0) * 1))
        records = Records(block.sheet.book, "Lines", MOST_LINES).rows
        self.lines = [self._line(record, rank) for rank, record in enumerate(records, 1)]

    def _line(self, record: Record, rank: int) -> LineStatus:
        let, checks = record.let, self.checks
        exists = rank <= self.count
        last = let("last row", IF(exists, POSITION(LARGE(self._keys, rank), self._keys, 0), 0))

        def result(label: str, content: Term) -> Formula:
            return let(label, IF(last > 0, content, ""))

        places = checks.landmarks._asdict().items()
        marks = Landmarks(*(let(key, IF(last > 0, ITEM(cells, last), 0)) for key, cells in places))
        series = result("series", ITEM(checks.series, last))
        typed_name = IFERROR(TRIM(ITEM(self._columns.line, self._columns.header_row + series) & ""), "")
        verdict = result("verdict", ITEM(self._verdicts, last))
        return LineStatus(
            last,
            result("name", typed_name),
            self._time(record, "checked", marks.latest),
            verdict,
            result("advice", self._advice(record, verdict, marks)),
            let(
                "misplaced row",
                IF(AND(marks.misplaced > 0, marks.broken.equals(0)), ITEM(checks.number, marks.misplaced), 0),
            ),
        )

    def _advice(self, record: Record, verdict: Formula, marks: Landmarks) -> Formula:
        broken, misplaced, latest, acted, since, unanswered = marks
        shown, number, action = self.checks.shown, self.checks.number, self._action
        why = ITEM(shown.why, latest)

        def row(place: Formula) -> Formula:
            return "row " & ITEM(number, place) & " of the Log"

        command = UPPER(LEFT(action, 1)) & MID(action, 2, 200) & ". "
        start = " Off since " & self._time(record, "since", since) & "."
        grounds = why & IF(AND(since > 0, since < latest), start, "") & ITEM(self.checks.costs, latest)
        too_early = "The time in " & row(misplaced) & " is before that in row " & ITEM(number, misplaced + 1)
        question = " Did you act after " & row(unanswered) & "? Say so there."
        reminder = IF(AND(unanswered > 0, unanswered >= latest - _CHECKS_REMEMBERED), question, "")
        return first_of(
            (broken > 0, "Fix " & row(broken) & ". " & ITEM(shown.why, broken)),
            (misplaced > 0, too_early & f". {PUT_IN_ORDER}"),
            (latest.equals(0), "No figures yet."),
            (acted > 0, "You acted. The next check will show whether it helped."),
            (verdict.equals("act"), command & grounds),
            (verdict.equals("think"), "Look into " & row(latest) & ". " & why),
            (verdict.equals("ignore"), TRIM("Carry on. " & why & reminder)),
            otherwise=why,
        )

    def _time(self, record: Record, label: str, place: Formula) -> Formula:
        """As text. TEXT is of no use here, since its codes for dates differ from language to language."""
        typed = IFERROR(ITEM(self._columns.time, ITEM(self.checks.number, place)), "")
        time = record.let(f"time, {label}", IF(place > 0, IF(is_blank(typed), "", typed), ""))
        date = YEAR(time) & "-" & RIGHT("0" & MONTH(time), 2) & "-" & RIGHT("0" & DAY(time), 2)
        return record.let(label, IF(AND(time >= FIRST_DATE, time <= LAST_DATE), date, time & ""))

    def headline(self) -> Formula:
        first, action = self.lines[0], self._action
        alike = self._block.let("as urgent", COUNTIF(self._verdicts, first.verdict))
        second = self.lines[1].name
        others = IF(AND(alike.equals(2), second.differs("")), second, (alike - 1) & " more")
        names = IF(is_blank(first.name), "", " (" & first.name & IF(alike > 1, " and " & others, "") & ")")
        return first_of(
            (self.count.equals(0), _EMPTY),
            (first.verdict.equals("act"), "Act now: " & action & names & "."),
            (first.verdict.equals(FIX), "Fix the Log first" & names & "."),
            (
                OR(first.verdict.equals("think"), first.verdict.equals(UNSURE)),
                "Think before you " & action & names & ".",
            ),
            (first.verdict.equals(NO_VALUE), "No verdict yet" & names & "."),
            otherwise="Carry on: no need to " & action & " now.",
        )

    def notices(self) -> list[tuple[Term, Term]]:
        misplaced = MAX(span([line.misplaced for line in self.lines]))
        return [(misplaced > 0, "Row " & misplaced & _DISORDERED), (self.count > MOST_LINES, _TOO_MANY)]
