"""A scenario as a report reads it: with a `[data]` table, and perhaps no `se`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple

from xladdin.advice.words import DecisionKind, Words
from xladdin_generator.scenario.checked_scenario import Inputs

# The inputs that the data give, and `side`, which they decide.
FROM_DATA = ("se", "df", "side")


class Kind(Enum):
    MEASUREMENTS = "measurements"
    COUNTS = "counts"
    MEANS = "means"
    SUMMARIES = "summaries"


@dataclass(frozen=True)
class DataSettings:
    """Each field but the last is a key of `[data]`. Where a number may stand, text names a column."""

    value: tuple[str, ...] = ()
    count: str | None = None
    size: str | float | None = None
    exposure: str | float | None = None
    mean: str | None = None
    variance: str | None = None
    s: str = "s"
    se: str = "se"
    df: str = "df"
    low: str | None = None
    high: str | None = None
    confidence: float = 0.95
    p: str | None = None
    ratio: bool | None = None
    by: tuple[str, ...] = ()
    time: str | None = None
    time_order: str | None = None
    acted: str | None = None
    target: str | float | None = None
    arm: str | None = None
    control: str | None = None
    split: bool | tuple[float, float] | Mapping[str, float] = True
    """True for equal shares. A pair holds the control's share and each variant's."""
    cumulative: bool | None = None
    shortfall: bool = False
    percent: bool = False
    costs_at_target: float | None = None
    sd: str | float | None = None
    pooled: bool = False
    keep_totals: bool | None = None
    hidden_rows: bool | None = None
    sheet: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    control_columns: Mapping[str, str] = field(default_factory=dict)
    """Where both arms stand side by side in a row: the control's column for each key."""

    @property
    def kind(self) -> Kind:
        if self.value:
            return Kind.MEASUREMENTS
        if self.count:
            return Kind.COUNTS
        return Kind.MEANS if self.mean else Kind.SUMMARIES

    @property
    def has_control(self) -> bool:
        return self.control is not None or bool(self.control_columns)

    @property
    def amount(self) -> str | float | None:
        """What a row's figures are out of: its size or its exposure. None where a row is one item."""
        return self.size or self.exposure

    @property
    def is_counted(self) -> bool:
        """Whether counts are held against a target rate, by their exact likelihood."""
        return self.kind is Kind.COUNTS and not self.has_control

    @property
    def known_sd(self) -> str | float | None:
        """Beside `mean`, `sd` is that of a row's own values."""
        return self.sd if self.value else None

    @property
    def labels(self) -> tuple[str, ...]:
        return (*self.by, *filter(None, (self.arm, self.time)))

    @property
    def total_columns(self) -> dict[str, str]:
        """By their key, the columns in which a row sums up several items."""
        keys = ("size", "mean", "sd", "variance") if self.mean else ("count", "size", "exposure")
        return {key: name for key in keys if isinstance(name := getattr(self, key), str)}

    @property
    def measured(self) -> tuple[str, ...]:
        """The columns that are added up over a group's rows."""
        return self.value or (*self.total_columns.values(), *self.control_columns.values())

    @property
    def error_columns(self) -> dict[str, str]:
        """By their key, the columns from which a summary's standard error follows."""
        return {key: name for key in ("low", "high", "p") if (name := getattr(self, key))}

    @property
    def group_a_row(self) -> bool:
        if self.kind is Kind.SUMMARIES:
            return True
        return len(self.value) > 1 and not self.labels

    @property
    def columns(self) -> list[str]:
        """The columns that must be there."""
        own = self.measured or (self.s, *self.error_columns.values())
        others = self.target, self.known_sd, self.acted
        return [*self.labels, *own, *(name for name in others if isinstance(name, str))]


class ReportScenario(NamedTuple):
    source: str
    words: Words
    kind: DecisionKind
    model: Inputs
    ranges: dict[str, Any]
    data: DataSettings
    written: Mapping[str, Any]
    """The file's keys and tables, as they were written."""
    changes: Inputs
    unit_cost: float | None
    """What one more visitor of a test costs."""
    model_over_time: Inputs
    ranges_over_time: dict[str, Any]
    """Those inputs that count only with `time`, and so are not among the others."""

    @property
    def plain(self) -> Mapping[str, Any]:
        """The answers in plain words, as they were written."""
        return self.written.get("plain", {})
