"""A column of times as people write them: numbers, dates, or labels that only the file's order ranks."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

from xladdin.errors import InputError, shown
from xladdin.numerals import readings
from xladdin_generator.tabular.cells import folded

Time: TypeAlias = float | datetime | str

# Where the year, the month and the day stand among three numbers.
_DATE_ORDERS = {"day first": (2, 1, 0), "month first": (2, 0, 1), "year first": (0, 1, 2)}
ORDERS = (*_DATE_ORDERS, "file")
_FIRST_FEW = 100
# The working days of a week.
_SHORTEST_ROUND = 5
_AS_LABELS = 'set time_order = "file" under [data] to take the rows in the order of the file'
# How the names of the months begin in English, Dutch, German, French and Spanish.
_MONTHS = (
    *("jan|jän|ene", "feb|f[eé]v", "m[aä]r|maa|mrt|mrz", "a[pvb]r", "ma[yi]|mei", "jun|juin"),
    *("jul|juil", "aug|ao[uû]|ago", "sep", "o[ck]t", "nov", "d[eé][cz]|dic"),
)
_MONTH = re.compile("|".join(f"({names})" for names in _MONTHS))
_CLOCK = re.compile(r"(\d{1,2}):(\d\d)(?::(\d\d))?(?: ?([ap])\.?m\.?)?")
_FILLER = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)\b|\b(of|de|at)\b")
_PARTS = re.compile(r"\d+|[^\W\d_]+")
# These look like numbers, but 2024.1 comes long before 2024.10, and 28.01 before 04.02.
_YEAR_AND_MONTH = re.compile(r"(19|20)\d\d\.(0?[1-9]|1[0-2])|(0?[1-9]|1[0-2])\.(19|20)\d\d")
_UNPARTED_DATE = re.compile(r"([0-3]?\d)([0-3]\d)((?:19|20)\d\d)")
_DAY_POINT_MONTH = re.compile(r"(0?[1-9]|[12]\d|3[01])\.(0[1-9]|1[0-2])\.?")

_MONTH_DASH_NUMBER = re.compile(r"([^\W\d_]{3,4})-(\d\d)")
_WEEK_OR_QUARTER = re.compile(r"(\d{4})[ -]?([wq]) ?(\d\d?)|([wq]) ?(\d\d?)[ /-](\d{4})")
_OF_THE_CALENDAR = re.compile(r"(w|wk|week|kw|q|day|month) ?\d+|\d+:\d\d")
_STRAY_GAP = timedelta(days=300)


class _Written(NamedTuple):
    """A date's three numbers as they stand, and the orders in which its form lets them be read."""

    numbers: tuple[int, ...]
    orders: tuple[str, ...]
    clock: time = time()

    def read(self, order: str) -> datetime | None:
        own = order if order in self.orders else self.orders[0]
        year, month, day = (self.numbers[place] for place in _DATE_ORDERS[own])
        year += 0 if year > 99 else 2000 if year < 70 else 1900
        try:
            return datetime.combine(datetime(year, month, day), self.clock)
        except (ValueError, OverflowError):
            return None


def read_times(column: str, texts: Sequence[str], order: str | None = None) -> list[Any]:
    """The `Time` of each of a column's different texts, which come in the file's order. All are of one type.

    Dates without a year are labels, since only the file's order shows where a new year starts.
    """
    if order not in (None, *ORDERS):
        raise InputError(f"time_order is {shown(order)}, but must be {' or '.join(map(repr, ORDERS))}.")
    if order == "file" or all(map(_DAY_POINT_MONTH.fullmatch, texts)):
        return list(texts)
    spelt = _spelt_out(texts)
    # Failing to read a number is slow, so the first few decide whether to try.
    if any(_number(text) is not None for text in spelt[:_FIRST_FEW]):
        numbers = [*map(_number, spelt)]
        if _all_or_few(column, texts, numbers, "number"):
            return numbers
    written: list[Any] = [*map(_written, spelt)]
    if not _all_or_few(column, texts, written, "date"):
        _check_forward(column, texts)
        return list(texts)
    dates = _dates(column, texts, written, order)
    _check_no_stray(column, texts, dates)
    return dates


def _spelt_out(texts: Sequence[str]) -> Sequence[str]:
    """Dates that only the whole column shows to be dates, in a form that shows it by itself."""
    if all(map(_YEAR_AND_MONTH.fullmatch, texts)):
        return [text.replace(".", "/") for text in texts]
    if all(map(_UNPARTED_DATE.fullmatch, texts)):
        return [_UNPARTED_DATE.sub(r"\1/\2/\3", text) for text in texts]
    if all(map(_MONTH_DASH_NUMBER.fullmatch, texts)):
        months, numbers = map(set, zip(*(text.split("-") for text in texts), strict=True))
        # A year changes less often than the month, and a day more often.
        if len(numbers) < len(months):
            return [text.replace("-", " 20") for text in texts]
    return texts


def _number(text: str) -> float | None:
    with suppress(ValueError):
        if text[-1:].isdigit():
            return float(text)
    return next(iter(readings(text)), None)


def _all_or_few(column: str, texts: Sequence[str], read: Sequence[Any], kind: str) -> bool:
    """Whether all texts were read. If most were, the others are more likely slips than labels."""
    odd = [text for text, own in zip(texts, read, strict=True) if own is None]
    if odd and 2 * len(odd) < len(texts):
        raise InputError(f"{column} holds {kind}s, but {shown(odd[0])} is none. Correct it, or {_AS_LABELS}.")
    return not odd


def check_no_restart(column: str, numbers: Sequence[float]) -> None:
    """Weeks, days and months start again, and sorting one series' numbers would then put the latest first."""
    drops = [(before, after) for before, after in pairwise(numbers) if after < before]
    if len(drops) != 1:
        return
    ((before, after),) = drops
    if before >= _SHORTEST_ROUND and after < min(numbers[0], before / 2):
        raise InputError(
            f"{column} runs to {before:g} and starts again at {after:g}, as in a new year or month. Give "
            f"dates, or {_AS_LABELS}. If {after:g} did come first, sort the rows by {column}."
        )


def _check_forward(column: str, labels: Sequence[str]) -> None:
    """Weeks or months without a year may wrap around, but do not run backward or in alphabetical order."""
    places = []
    for label in map(folded, labels):
        months = [_MONTH.fullmatch(part[:3]) for part in _PARTS.findall(label) if not part.isdecimal()]
        if not (_OF_THE_CALENDAR.fullmatch(label) or (len(months) == 1 and months[0])):
            return
        places.append([*(own.lastindex for own in months if own), *map(int, re.findall(r"\d{1,9}", label))])
    backward = sum(after < before for before, after in pairwise(places))
    if backward > len(labels) / 2 or (backward > 0 and len(labels) > 3 and list(labels) == sorted(labels)):
        raise InputError(
            f"{column} runs from {shown(labels[0])} to {shown(labels[-1])}, which does not look like the "
            f"order of time. Put the oldest first or, if it is, {_AS_LABELS}."
        )


def _check_no_stray(column: str, texts: Sequence[str], dates: list[Any]) -> None:
    """A mistyped year would make an old check the latest, or the latest an old one."""
    ordered = sorted(dates)
    if dates in (ordered, ordered[::-1]):
        return
    for end, neighbour, *_, far_end in ordered, ordered[::-1]:
        if abs(end - neighbour) > max(2 * abs(neighbour - far_end), _STRAY_GAP):
            raise InputError(
                f"{column} holds {shown(texts[dates.index(end)])}, far from all the other dates. Correct it "
                "or, if it is right, sort the rows by date."
            )


def _written(text: str) -> _Written | None:
    if text[4:5] == "-" == text[7:8]:
        with suppress(ValueError, OverflowError):
            moment = datetime.fromisoformat(text)
            moment = moment.astimezone(UTC) if moment.tzinfo else moment
            return _Written(moment.timetuple()[:3], ("year first",), moment.time())
    text, clock = folded(text), time()
    if found := _WEEK_OR_QUARTER.fullmatch(text):
        return _first_day(*(found.group(1, 2, 3) if found[1] else found.group(6, 4, 5)))
    if found := _CLOCK.search(text):
        hour, minute, second = (int(part or 0) for part in found.groups()[:3])
        if hour > 23 or max(minute, second) > 59:
            return None
        hour = hour % 12 + 12 * (found[4] == "p") if found[4] else hour
        text, clock = text.replace(found[0], " "), time(hour, minute, second)
    date = _date_parts(_PARTS.findall(_FILLER.sub(" ", text)))
    return date and date._replace(clock=clock)


def _first_day(year: str, period: str, number: str) -> _Written | None:
    """Of an ISO week, or of a quarter."""
    if period == "q":
        return _Written((int(year), 3 * int(number) - 2, 1), ("year first",))
    with suppress(ValueError):
        return _Written(datetime.fromisocalendar(int(year), int(number), 1).timetuple()[:3], ("year first",))
    return None


def _date_parts(parts: list[str]) -> _Written | None:
    named = [place for place, part in enumerate(parts) if not part.isdecimal()]
    if len(parts) not in (2, 3) or len(named) > 1:
        return None
    for place in named:
        if not (month := _MONTH.match(parts[place])):
            return None
        parts[place] = str(month.lastindex)
    if max(map(len, parts)) > 4:
        return None
    numbers, long = tuple(map(int, parts)), [len(part) == 4 for part in parts]
    if len(parts) == 2:
        year, month_number = numbers if long[0] else numbers[::-1]
        return (
            _Written((year, month_number, 1), ("year first",)) if any(long) and month_number <= 12 else None
        )
    if long[0]:
        return _Written(numbers, ("year first",))
    if len(parts[2]) < 2:
        return None
    if named:
        return _Written(numbers, ("month first" if named == [0] else "day first",))
    return _Written(numbers, ("day first", "month first") if long[2] else tuple(_DATE_ORDERS))


def _dates(column: str, texts: Sequence[str], written: list[_Written], order: str | None) -> list[Any]:
    open_orders = dict.fromkeys(name for own in written if len(own.orders) > 1 for name in own.orders)
    tried: dict[str, list[Any]] = {
        name: [own.read(name) for own in written]
        for name in ([order] if order else open_orders or ORDERS[:1])
    }
    possible = {name: dates for name, dates in tried.items() if None not in dates}
    if not possible:
        name, dates = min(tried.items(), key=lambda pair: pair[1].count(None))
        how = f" with the {name}, as the others are" if open_orders else ""
        raise InputError(
            f"{column} holds {shown(texts[dates.index(None)])}, which is no date{how}. Correct it."
        )
    # 13/01/24 could be in 2013, but not if that scatters a few weeks over many years.
    if min(possible, key=lambda name: max(possible[name]) - min(possible[name])) != "year first":
        possible.pop("year first", None)
    first, *others = possible.values()
    for other in others:
        for text, one, another in zip(texts, first, other, strict=True):
            if one != another:
                choices = " or ".join(f'"{name}"' for name in possible)
                raise InputError(
                    f"{column} is ambiguous: {shown(text)} may be {one:%d %B %Y} or {another:%d %B %Y}. "
                    f"Under [data], set time_order = {choices}."
                )
    return first
