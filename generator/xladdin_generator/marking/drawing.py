"""Drawing exercises: settings are tried until each student has one whose verdict is clear."""

import base64
import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from math import inf, isclose, nan
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

import xladdin
from xladdin.errors import InputError
from xladdin.functions.inputs import RIGHT_LOSSES
from xladdin.model.problem import SIGNS
from xladdin_generator.marking.batches import for_each
from xladdin_generator.marking.questions import Question, tail_chance
from xladdin_generator.marking.roster import ClassMember
from xladdin_generator.marking.spellings import VERDICTS
from xladdin_generator.marking.variation import Setting, setting_near
from xladdin_generator.scenario.checked_scenario import Scenario

# In standard errors: the verdict holds this far to either side of the estimate.
_MARGIN = 0.15
# The calculator shows chances in this range to enough digits.
_LEAST_ALPHA, _GREATEST_ALPHA, _LEAST_P = 1e-3, 0.3, 1e-4
_ATTEMPTS = 400
_STUDENTS_A_ROUND = 1_000


class Exercise(NamedTuple):
    student: ClassMember
    code: str
    """Stands for this student's numbers and questions, and tells nothing about them."""
    setting: Setting
    answers: dict[str, float | str]

    @property
    def file_name(self) -> str:
        return f"{self.student.stem}-{self.code}.xlsx"


class _Draft(NamedTuple):
    student: ClassMember
    verdict: str
    setting: Setting
    position: float
    """Where the estimate is to lie among those that give the verdict, from 0 to 1."""
    breakeven: float = nan


class Drawer:
    """Only `Random.random` is used, because it alone gives the same numbers in every version of Python."""

    def __init__(self, scenario: Scenario, seed: int, questions: Sequence[Question]) -> None:
        self.seed, self.questions, self._model = seed, questions, dict(scenario.model)
        pays_right = any(self._model.get(name, 0) > 0 for name in RIGHT_LOSSES)
        self._side = self._model.pop("side", "right" if pays_right else "left")
        # The data settle these two.
        self._ranges = {name: ends for name, ends in scenario.ranges.items() if name not in ("se", "df")}
        think, act = xladdin.breakeven_band(self._ranges, **self._model, side=self._side)
        if not abs(act - think) > 4 * _MARGIN * self._model["se"]:
            # With too little doubt, there would be nothing to think about.
            self._ranges["action_cost"] = self._model["action_cost"] / 1.6, self._model["action_cost"] * 1.6
        self.scenario = replace(
            scenario, model=self._model | {"side": self._side}, s=None, ranges=self._ranges
        )
        """What the exercises vary: with their side and their ranges, and no estimate."""

    def draw(self, students: Sequence[ClassMember]) -> Iterator[Exercise]:
        """Each student's first clear draft, in the order in which they are found."""
        waiting = {student: self._drafts(student) for student in students}
        turn = _STUDENTS_A_ROUND
        while waiting:
            streams = [*islice(waiting.values(), turn)]
            drafts = [draft for stream in streams for draft in islice(stream, 1)]
            if len(drafts) < len(streams):
                raise InputError(
                    f"No inputs near this scenario's give a clear case of each verdict on the {self._side}, "
                    f"with an α from {_LEAST_ALPHA:.1%} to {_GREATEST_ALPHA:.0%}. See its α with xladdin "
                    "solve, then change action_cost or narrow the ranges."
                )
            for exercise in self._clear([*self._placed(self._in_range(drafts))]):
                del waiting[exercise.student]
                yield exercise
            # Until one succeeds, one student tries alone, so that an unsuitable scenario is refused at once.
            turn = _STUDENTS_A_ROUND if len(waiting) < len(students) else 1

    def _drafts(self, student: ClassMember) -> Iterator[_Draft]:
        random = Random(f"{self.seed} {student.identity}")
        verdict = self._verdict_for(student, random)
        for attempt in range(_ATTEMPTS):
            setting = setting_near(self._model, self._ranges, random, cost_reach=attempt / 50)
            yield _Draft(student, verdict, setting, random.random())

    def _verdict_for(self, student: ClassMember, random: Random) -> str:
        """In a numbered class, each three students share out the three verdicts."""
        if student.place is None:
            return VERDICTS[int(3 * random.random())]
        trio, turn = divmod(student.place, 3)
        shuffle = Random(f"{self.seed} trio {trio}")
        return sorted(VERDICTS, key=lambda _: shuffle.random())[turn]

    def _rule(self, draft: _Draft, **more: Any) -> dict[str, Any]:
        """The engine's inputs."""
        return {**draft.setting.inputs, "se": draft.setting.se, "side": self._side, **more}

    def _in_range(self, drafts: Sequence[_Draft]) -> list[_Draft]:
        breakevens = for_each(xladdin.breakeven_s, [*map(self._rule, drafts)])
        return [
            draft._replace(breakeven=breakeven)
            for draft, breakeven in zip(drafts, breakevens, strict=True)
            if _LEAST_ALPHA <= self._p_value(breakeven, draft.setting) <= _GREATEST_ALPHA
        ]

    def _p_value(self, s: float, setting: Setting) -> float:
        return tail_chance(SIGNS[self._side] * s / setting.se, setting.inputs.get("df", inf))

    def _placed(self, drafts: Sequence[_Draft]) -> Iterator[_Draft]:
        """The drafts with room for all three verdicts, their data moved to where they give the wanted one."""
        rules = [self._rule(draft, ranges=draft.setting.ranges) for draft in drafts]
        for draft, band in zip(drafts, for_each(xladdin.breakeven_band, rules), strict=True):
            unit = SIGNS[self._side] * draft.setting.se
            think, act = (end / unit for end in band)
            if 3 * _MARGIN < think < act - 3 * _MARGIN < inf:
                zones = {
                    "ignore": (max(think - 1.2, _MARGIN), think),
                    "think": (think, act),
                    "act": (act, act + 1),
                }
                low, high = zones[draft.verdict]
                s = unit * (low + _MARGIN + (high - low - 2 * _MARGIN) * draft.position)
                setting = draft.setting.shifted(s - fmean(draft.setting.data))
                yield draft._replace(setting=setting._replace(band=tuple(band)))

    def _clear(self, drafts: Sequence[_Draft]) -> Iterator[Exercise]:
        """The exercises of the drafts whose rounded data are on no knife edge, and show no answer."""
        cases = [self._rule(draft, s=fmean(draft.setting.data)) for draft in drafts]
        numbers = {name: [case[name] for case in cases] for name in ("s", "se")}
        numbers["p"] = [self._p_value(fmean(draft.setting.data), draft.setting) for draft in drafts]
        for function in xladdin.bayes_factor, xladdin.posterior_null, xladdin.expected_loss:
            numbers[function.__name__] = for_each(function, cases)
        numbers["breakeven_s"] = [draft.breakeven for draft in drafts]
        numbers["implied_alpha"] = [self._p_value(draft.breakeven, draft.setting) for draft in drafts]
        around = [
            case | {"s": case["s"] + step * case["se"], "ranges": draft.setting.ranges}
            for draft, case in zip(drafts, cases, strict=True)
            for step in (-_MARGIN, _MARGIN)
        ]
        verdicts = for_each(xladdin.verdict, around)
        for lane, (student, verdict, setting, *_) in enumerate(drafts):
            answers = {name: float(f"{values[lane]:.6g}") for name, values in numbers.items()}
            steady = verdicts[2 * lane] == verdicts[2 * lane + 1] == verdict
            if steady and answers["p"] >= _LEAST_P and not _shows(setting, answers):
                code = self._code(student, setting)
                yield Exercise(student, code, setting, {**answers, "verdict": verdict})

    def _code(self, student: ClassMember, setting: Setting) -> str:
        given = sorted(setting.inputs.items()), sorted(setting.ranges.items()), setting.sd, setting.data
        asked = [question.name for question in self.questions]
        digest = hashlib.sha256(ascii((self.seed, student.identity, asked, given)).encode()).digest()
        return f"X1-{base64.b32encode(digest).decode()[:10]}"


def _shows(setting: Setting, answers: dict[str, float]) -> bool:
    """True if an answer happens to stand on the student's sheet."""
    given = [*setting.data, setting.sd, *setting.inputs.values(), *sum(setting.ranges.values(), ())]
    numbers = [value for value in given if isinstance(value, float) and value]
    return any(isclose(answer, value, rel_tol=1e-3) for answer in answers.values() for value in numbers)
