"""The main results for a count, for a terminal and a notebook."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

import xladdin
from xladdin.advice.arithmetic import ENDLESS
from xladdin.model.problem import SIGNS
from xladdin_generator.documents.content import Document, Plot, Section, Trace
from xladdin_generator.solving.shown import Rows, listing_of, loss_plot, verdict_section
from xladdin_generator.text import phrases
from xladdin_generator.text.number_formats import percent, with_unit

if TYPE_CHECKING:
    from xladdin_generator.solving.count_solution import CountSolution

_POINTS = 101


def count_document(solution: CountSolution) -> Document:
    scenario, observed = solution.scenario, solution.observed
    rule = scenario.count_wording.rule_sentences(solution.limits)
    sentences = [observed.headline, observed.reason, rule] if observed else [rule]
    verdict = verdict_section(scenario, observed, sentences, _losses(solution), breakeven_rows(solution))
    chances = Section(
        "How often the rule acts", plot=_chances(solution), listing=listing_of(chance_rows(solution))
    )
    return Document(scenario.words.title, [verdict, chances])


def chance_rows(solution: CountSolution) -> Rows:
    model, rows = solution.scenario.model, [("True rate", "Chance of acting")]
    for rate, chance in solution.action_chances.items():
        shown = f"{100 * rate:g}%" if "size" in model else f"{rate:g} {solution.scenario.words.unit}".strip()
        rows.append((f"{shown} (target)" if rate == model["target"] else shown, percent(chance)))
    return rows


def breakeven_rows(solution: CountSolution) -> Rows:
    scenario = solution.scenario
    labels = ["", "", "Break-even count", "Implied α"]
    if scenario.ranges:
        labels += ["Think from", "Act from", "Band of α"]
    sides = []
    for name, side in ("left", solution.left), ("right", solution.right):
        stated, *band = (_count(limits[SIGNS[name]]) for limits in solution.limits)
        alphas = " to ".join(map(percent, side.alpha_band))
        sides.append(
            [name.title(), getattr(scenario.words, name), stated, percent(side.count_alpha), *band, alphas]
        )
    return list(zip(labels, *sides, strict=False))


def _count(limit: float) -> str:
    return phrases.no_breakeven(limit) if abs(limit) >= ENDLESS else f"{abs(limit):,.0f}"


def _losses(solution: CountSolution) -> Plot:
    scenario, observed, model = solution.scenario, solution.observed, solution.scenario.model
    ends = [abs(limit) for limit in solution.limits.stated.values() if abs(limit) < ENDLESS]
    marks = [*ends, model[scenario.amount_name] * model["target"], *([observed.count] if observed else [])]
    margin = max(marks) ** 0.5 + 1
    low, high = max(min(marks) - margin, 0), min(max(marks) + margin, model.get("size", np.inf))
    counts = np.unique(np.linspace(low, high, _POINTS).round())
    seen = (
        [Trace("Your count", [observed.count], [observed.expected_loss], "observed", True)]
        if observed
        else []
    )
    x_title = scenario.count_wording.in_sample("Count")
    return loss_plot(scenario, x_title, counts, xladdin.count_expected_loss(counts, **model), ends, seen)


def _chances(solution: CountSolution) -> Plot:
    model, chances = solution.scenario.model, solution.action_chances
    rates = np.linspace(min(chances), max(chances), _POINTS)
    scale, unit = (100, "%") if "size" in model else (1, solution.scenario.words.unit)
    return Plot(
        "How often you act, at each true rate",
        with_unit("True rate", unit),
        "Chance of acting",
        [
            Trace("Your rule", scale * rates, xladdin.count_action_chance(rates, **model)),
            Trace("On target", [scale * model["target"]], [chances[model["target"]]], "observed", True),
        ],
        y_percent=True,
    )
