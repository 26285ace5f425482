"""Where each series stands now, in figures and in the user's words. Renderers add nothing to it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from xladdin.advice.verdicts import TEMPLATES, Situation
from xladdin.advice.wording import Wording
from xladdin.inference.moments import Positions
from xladdin.inference.usual_spread import CLEAR_Z
from xladdin.numerics.quadrature import Array
from xladdin_generator.reports.over_time.runs import (
    LASTING_CHECKS,
    lasting_run,
    lone_jumps,
    onset,
    recent_level,
)
from xladdin_generator.reports.settings import ReportScenario
from xladdin_generator.tabular.times import Time
from xladdin_generator.text.phrases import named

URGENCY = ("act", "think", "acted", "ignore", "")
"""What a series can call for now. "acted" means that someone did, and no check has followed."""


_SITUATIONS = {"act": Situation.PAYS, "think": Situation.MAY_PAY, "ignore": Situation.NEVER_PAYS}
_WITHOUT_A_RUN = _SITUATIONS | {"act": Situation.PAYS_ON_BELIEFS, "think": Situation.TOO_FEW_DATA}
# As a share of the cost of acting.
_NEXT_TO_NOTHING = 1e-3


class Timeline(NamedTuple):
    """One series' checks, for its chart. A missed check has a `level` of NaN and an empty verdict."""

    times: list[Time]
    written: list[str]
    """The times as the data spell them."""
    level: Array
    """The mean or the rate, in the `unit` of the status."""
    target: Array
    verdict: Any
    note: Any
    acted: Array
    """1, 0 or NaN."""
    recent: Array
    """The target plus `off_by` from `since` on, and NaN elsewhere."""

    def part(self, span: slice) -> "Timeline":
        parts: Any = (own[span] for own in self)
        return Timeline(*parts)


@dataclass(frozen=True)
class SeriesStatus:
    name: str
    """Empty if the data are one series."""
    quantity: str
    unit: str
    timeline: Timeline
    verdict: str = ""
    """One of `URGENCY`."""
    headline: str = "No verdict."
    reason: str = ""
    remarks: tuple[str, ...] = ()
    latest: str = ""
    """The time of the last check that has a verdict."""
    since: str = ""
    """About when it went off target. This and the next two are filled only if it seems to be off."""
    off_by: float = np.nan
    """The mean level since then, minus the target."""
    wait_cost: float = np.nan
    """The expected loss of each further check's wait."""


def status_now(
    status: SeriesStatus,
    table: Mapping[str, Any],
    doubts: Any,
    harmless_sides: tuple[float, ...],
    scenario: ReportScenario,
) -> SeriesStatus:
    """`status`, completed from its rows of the `table`. A doubt makes a check *think*, whatever its mean."""
    timeline, words, decided = status.timeline, scenario.words, np.flatnonzero(table["verdict"] != "")
    if not decided.size:
        return replace(status, reason=table["note"][-1])
    story, last = _Story(status, table, scenario), decided[-1]
    remarks = tuple(story.remarks(last, harmless_sides))
    status = replace(status, verdict=table["verdict"][last], latest=timeline.written[last], remarks=remarks)
    if story.last_action >= last:
        headline = f"Someone acted at {story.when(story.last_action)}."
        return replace(status, verdict="acted", headline=headline, reason="No check has followed yet.")
    note = table["note"][last] and f"At {story.when(last)}: {table['note'][last]}"
    if doubts[last] and status.verdict == "think":
        return replace(status, headline=f"Think before you {words.action}: {doubts[last]}.", reason=note)
    # Only a side that costs something can be the reason to act or to think.
    side = -harmless_sides[0] if harmless_sides and status.verdict != "ignore" else story.recent_side()
    run = story.latest_run(side)
    situation = (_SITUATIONS if run.size else _WITHOUT_A_RUN)[status.verdict]
    template = TEMPLATES[scenario.kind][situation].headline
    headline = template.format(action=words.action, direction=words.right if side > 0 else words.left)
    status = replace(status, headline=headline, remarks=(note, *remarks) if note else remarks)
    is_unremarkable = status.verdict == "ignore" and (side in harmless_sides or not story.is_clear(run))
    if is_unremarkable or not run.size:
        return replace(status, reason=f"As of {story.when(last)}, a check's wait costs {story.waiting}.")
    return story.off_since(status, run)


class _Story:
    """The figures and sentences of one series. A `run` holds positions of checks that have a level."""

    def __init__(self, status: SeriesStatus, table: Mapping[str, Any], scenario: ReportScenario) -> None:
        self.timeline, self.unit, self.scenario = status.timeline, status.unit, scenario
        self.judged = np.flatnonzero(~np.isnan(self.timeline.level))
        self.now = {name: values[np.max(self.judged, initial=0)] for name, values in table.items()}
        self.last_action = int(np.max(np.flatnonzero(self.timeline.acted == 1), initial=-1))
        # Against a target rate of 0, one event counts as one standard error.
        se = np.where(table["se"] > 0, table["se"], 1 / table["n"])
        self._s = table["s"]
        self._z, self._weight = self._s / se, np.where(np.isnan(table["n"]), se**-2, table["n"])

    @property
    def wait_cost(self) -> float:
        """A Student likelihood can take a huge fault for noise, and then the estimate itself decides."""
        now = self.now
        discounted = now["verdict"] == "act" and now["lasting_loss"] <= now["action_cost"]
        return float(now["loss_at_s" if discounted else "expected_loss"])

    @property
    def waiting(self) -> str:
        if self.wait_cost < _NEXT_TO_NOTHING * self.now["action_cost"]:
            return "next to nothing"
        return f"about {self._money(self.wait_cost)}"

    def when(self, check: int) -> str:
        return named(self.scenario.data.time or "", self.timeline.written[check])

    def mean(self, values: Array, run: Positions) -> float:
        return float(np.average(values[run], weights=self._weight[run]))

    def recent_side(self) -> float:
        return -1.0 if recent_level(self._z[self._recent()]) < 0 else 1.0

    def latest_run(self, side: float) -> Positions:
        """It is empty unless the latest checks lie on that side, on average."""
        recent = self._recent()
        start = onset(side * self._z[recent])
        if start is None or side * self.mean(self._s, recent[start:]) <= 0:
            return recent[:0]
        return recent[start:]

    def _recent(self) -> Positions:
        """The checks since the last action, without lone jumps. If the last check is one, only that."""
        since_action = self.judged[self.judged > self.last_action]
        jumped = lone_jumps(self._z[self.judged])[-since_action.size :]
        return since_action[-1:] if jumped[-1] else since_action[~jumped]

    def is_clear(self, run: Positions) -> bool:
        return abs(self._z[run].sum()) > CLEAR_Z * run.size**0.5

    def off_since(self, status: SeriesStatus, run: Positions) -> SeriesStatus:
        timeline, recent = self.timeline, self.timeline.recent.copy()
        off_by = self.mean(timeline.level - timeline.target, run)
        recent[run] = timeline.target[run] + off_by
        reason = (
            f"{self._level_since(run)} Each further check's wait costs {self.waiting}, and acting costs "
            f"{self._money(self.now['action_cost'])} once."
        )
        checks = self.now["action_cost"] / self.wait_cost if self.wait_cost > 0 else 0
        if status.verdict == "act" and checks > 1:
            reason += f" If the fault stays, that is earned back within {np.ceil(checks):,.0f} checks."
        if status.verdict == "think" and not self.now["note"]:
            reason += " Whether that pays depends on inputs you are unsure of."
        status = replace(status, reason=reason, since=timeline.written[run[0]], off_by=off_by)
        return replace(status, wait_cost=self.wait_cost, timeline=timeline._replace(recent=recent))

    def remarks(self, last: int, harmless_sides: tuple[float, ...]) -> Iterator[str]:
        timeline, judged = self.timeline, self.judged
        if last < len(timeline.times) - 1:
            yield f"There is no usable check after {self.when(last)}."
        for side in harmless_sides if judged.size else ():
            if (start := lasting_run(side * self._z[judged])) is not None:
                advice = "Find out why, and consider making that the target, so that a relapse shows."
                yield f"A lasting improvement. {self._level_since(judged[start:])} {advice}"
                return
        acts = judged[timeline.verdict[judged] == "act"]
        if not acts.size or acts[-1] == judged[-1]:
            return
        paid = f"Acting last paid at {self.when(acts[-1])}"
        if np.count_nonzero(judged > acts[-1]) >= LASTING_CHECKS:
            yield f"{paid}, and it has improved since."
        elif np.isnan(timeline.acted[acts[-1]]) and self.last_action < acts[-1]:
            yield f"{paid}. The data do not say whether anyone did, so record that (acted, under [data])."
        else:
            yield f"{paid}."

    def _money(self, value: float) -> str:
        return Wording.of(self.scenario.words, self.scenario.kind, 1.0).money(value)

    def _level_since(self, run: Positions) -> str:
        level, target = (self.mean(own, run) for own in (self.timeline.level, self.timeline.target))
        off_by, unit = level - target, self.unit
        # Enough for two digits of the deviation.
        decimals = int(np.clip(1 - np.floor(np.log10(abs(off_by) or 1)), 0, 12))
        suffix = unit if unit in ("", "%") else f" {unit}"
        found, wanted = (f"{own:,.{decimals}f}{suffix}" for own in (level, target))
        gap = f"{abs(off_by):,.{decimals}f} {'points' if unit == '%' else unit}".rstrip()
        start = self.when(run[0])
        opening = f"Since about {start} it has averaged" if run.size > 1 else f"At {start} it was"
        return (
            f"{opening} {found}, which is {gap} {'above' if off_by > 0 else 'below'} the target of {wanted}."
        )
