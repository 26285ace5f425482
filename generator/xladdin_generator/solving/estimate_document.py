"""The main results for an estimate, for a terminal and a notebook."""

from __future__ import annotations

from math import isfinite
from typing import TYPE_CHECKING

import numpy as np

import xladdin
from xladdin_generator.documents.content import Document, Plot, Trace
from xladdin_generator.solving.further_text import breakeven_text, size_text
from xladdin_generator.solving.shown import Rows, loss_plot, verdict_section
from xladdin_generator.text import phrases
from xladdin_generator.text.number_formats import percent, with_unit

if TYPE_CHECKING:
    from xladdin_generator.solving.solution import SideRule, Solution


def estimate_document(solution: Solution) -> Document:
    scenario, observed = solution.scenario, solution.observed
    section = verdict_section(scenario, observed, opening(solution), _losses(solution), rule_rows(solution))
    return Document(scenario.words.title, [section])


def opening(solution: Solution) -> list[str]:
    scenario, observed = solution.scenario, solution.observed
    if observed:
        return [*filter(None, (observed.headline, observed.reason, observed.explanation))]
    if scenario.is_plan:
        se = scenario.wording.deviation(scenario.model["se"])
        return [size_text(scenario, solution.price.best_sample_size), phrases.PLANNED.format(se=se)]
    return [phrases.NO_ESTIMATE]


def rule_rows(solution: Solution) -> Rows:
    words = solution.scenario.words
    labels = ["", "", "Break-even", "Implied α"]
    if solution.scenario.ranges:
        labels += ["Think beyond", "Act beyond", "Band of α"]

    def side(title: str, meaning: str, rule: SideRule, sign: int) -> list[str]:
        ends = [
            breakeven_text(solution.scenario, value, sign)
            for value in (rule.breakeven_s, *rule.breakeven_band)
        ]
        band = " to ".join(map(percent, rule.alpha_band))
        return [title, meaning, ends[0], percent(rule.implied_alpha), *ends[1:], band]

    sides = side("Left", words.left, solution.left, -1), side("Right", words.right, solution.right, 1)
    return list(zip(labels, *sides, strict=False))


def _losses(solution: Solution) -> Plot:
    scenario, observed, se = solution.scenario, solution.observed, solution.scenario.model["se"]
    ends = [side.breakeven_s for side in (solution.left, solution.right) if isfinite(side.breakeven_s)]
    reach = max([3.5 * se, abs(scenario.s or 0) + se, *(1.4 * abs(end) for end in ends)])
    estimates = np.linspace(-reach, reach, 201)
    seen = (
        [Trace("Your estimate", [observed.s], [observed.expected_loss], "observed", True)] if observed else []
    )
    x_title = with_unit("Estimate", scenario.words.unit)
    return loss_plot(
        scenario, x_title, estimates, xladdin.expected_loss(estimates, **scenario.model), ends, seen
    )
