"""What a log holds, apart from how its sheets show it."""

import re
import zlib
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile, ZipFile

from xladdin.advice.answers import Answers
from xladdin.advice.words import Words
from xladdin.model.band import Ranges
from xladdin_generator.scenario.checked_scenario import Inputs

LOG_FORMAT = 1
MOST_ROWS, MOST_READINGS = 2_000, 25
MOST_DIGITS = 6
"""Of the number that ends a label."""
DAY_ZERO = datetime(1899, 12, 30)
FIRST_DATE, LAST_DATE = 36_526, 55_000
"""A time between these is shown as a date: the years 2000 to 2050, in days from `DAY_ZERO`."""
DATE_MARKS = "./-"
"""Text that starts with a digit and holds two of these is a date that was not read as one, and no label."""
PUT_IN_ORDER = (
    "Correct a wrong year. If weeks or months start again, use dates or count on: 52, 53, 54. "
    "Move or sort rows only if that check really came first."
)
WILD_SIZE, WILD_SIZE_COUNT = 5, 2
"""A size is doubted from so many times the usual one, if its count is under so many times the usual."""

Typed = float | str | datetime | None
"""What a cell may hold."""


class Measure(StrEnum):
    READINGS = "readings"
    COUNTS = "counts"
    """Faulty items out of a size."""
    EVENTS = "events"
    """Events in an exposure."""


FIGURE_HEADINGS = {
    Measure.READINGS: [f"Reading {number}" for number in range(1, MOST_READINGS + 1)],
    Measure.COUNTS: ["Faulty", "Out of"],
    Measure.EVENTS: ["Count", "Exposure"],
}


class Entry(NamedTuple):
    """A row of the log, as it was typed."""

    time: Typed = None
    line: Typed = None
    figures: tuple[Typed, ...] = ()
    """The readings, or the count and the size."""
    acted: Typed = None
    remark: Typed = None


@dataclass(frozen=True)
class Setup:
    """All that the sheet of answers shows."""

    words: Words
    measure: Measure
    target: float | None
    sd: float | None
    shortfall: bool
    """Whether the model's right side is a result below the target."""
    model: Inputs
    ranges: Ranges
    answers: Answers


class StoredLog(NamedTuple):
    scenario: dict[str, Any]
    """The answers, as the tables of a scenario file. Its `[data]` names no columns."""
    measure: Measure
    entries: dict[int, Entry]
    """The rows that are not empty, by their number."""


def is_log(path: Path) -> bool:
    try:
        with ZipFile(path) as archive, archive.open("xl/workbook.xml") as part:
            return b'"log_format"' in part.read(1 << 22)
    except (OSError, BadZipFile, KeyError, zlib.error, RuntimeError):
        return False


def label_parts(label: str) -> tuple[str, int | None]:
    """The words of a time such as "week 12", and the number by which the log puts it in order."""
    if re.match("[0-9]", label) and sum(map(label.count, DATE_MARKS)) > 1:
        return label, None
    digits = len(label) - len(label.rstrip("0123456789"))
    split = len(label) - min(digits, MOST_DIGITS)
    return label[:split].strip().upper(), int(label[split:]) if digits else None
