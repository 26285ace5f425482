"""The further results as text for a terminal."""

from math import inf

from xladdin.model.problem import SIGNS
from xladdin_generator.scenario.checked_scenario import Scenario
from xladdin_generator.scenario.spans import effective_value
from xladdin_generator.solving.further import HabitCost, Price, Rung, Swing, TwoWay, best_action
from xladdin_generator.solving.reverse_check import ReverseCheck
from xladdin_generator.text import phrases
from xladdin_generator.text.number_formats import amount, columns, percent

# As a share of the cost of acting.
_SLIGHT = 1e-4


def breakeven_text(scenario: Scenario, value: float, sign: float) -> str:
    if abs(value) == inf:
        return phrases.no_breakeven(sign * value)
    return scenario.wording.deviation(value)


def habit_text(scenario: Scenario, habit: HabitCost) -> str:
    alpha = f"{habit.alpha:.0%}"
    extra = phrases.HABIT_COST if habit.extra_cost >= 0 else phrases.HABIT_GAIN
    extra = extra if abs(habit.extra_cost) < inf else phrases.ENDLESS_HABIT_COST
    lines = [extra.format(alpha=alpha, cost=scenario.wording.money(abs(habit.extra_cost)))]
    if habit.implied_cost is None:
        lines.append(phrases.NO_IMPLIED_COST.format(alpha=alpha))
    else:
        lines.append(
            phrases.IMPLIED_COST.format(alpha=alpha, cost=scenario.wording.money(habit.implied_cost))
        )
    rescaled = ", ".join(f"{percent(value)} at {factor:g}×" for factor, value in habit.rescale_alpha.items())
    return "\n".join([*lines, f"If {alpha} was right for fixed losses and the cost changes: {rescaled}."])


def size_text(scenario: Scenario, size: int | None) -> str:
    if not size:
        return phrases.NO_SAMPLE
    if "base_rate" in scenario.sampling:
        return phrases.BEST_TEST_SIZE.format(size=f"{size:,}", half=f"{(size + 1) // 2:,}")
    return phrases.BEST_SIZE.format(size=f"{size:,}")


def price_text(scenario: Scenario, price: Price) -> str:
    lines = []
    if price.sample_value is not None:
        next_se, value = scenario.wording.deviation(price.next_se), scenario.wording.money(price.sample_value)
        is_slight = price.sample_value < _SLIGHT * scenario.model["action_cost"]
        template = phrases.SLIGHT_SAMPLE_VALUE if is_slight else phrases.SAMPLE_VALUE
        lines.append(template.format(next_se=next_se, value=value))
    if price.best_sample_size is not None:
        lines.append(size_text(scenario, price.best_sample_size))
    elif "sd" not in scenario.sampling:
        lines.append("For the best sample size, give sd and unit_cost under [sampling].")
    for name, flip in price.tipping_points.items():
        stated = amount(effective_value(scenario.model, name))
        flips = f"The decision flips at {name} = {amount(flip)}; you stated {stated}."
        lines.append(flips if flip < inf else f"No {name} in its range flips the decision by itself.")
    if scenario.ranges:
        lines.append(phrases.THINK_CHANCE[scenario.kind].format(chance=percent(price.think_chance)))
    return "\n".join(lines)


def tornado_text(swings: list[Swing]) -> str:
    rows = [
        (s.input, f"{amount(s.low)} to {amount(s.high)}", " to ".join(map(percent, s.alpha_band)))
        for s in swings
    ]
    return columns([("Input", "Moved from", "α"), *rows])


def two_way_text(table: TwoWay) -> str:
    (rows, down), (name, across) = table.axes.items()
    body = [
        [amount(value), *map(percent, alphas)]
        for value, alphas in zip(down, table.implied_alpha, strict=True)
    ]
    return columns([[f"α: {rows} \\ {name}", *map(amount, across)], *body])


def ladder_text(scenario: Scenario, rungs: list[Rung]) -> str:
    if not rungs:
        return ""
    rows = [["Action", "Left break-even", "Left α", "Right break-even", "Right α"]]
    for rung in filter(lambda rung: rung.ever_best, rungs):
        rows.append([rung.name])
        for side in reversed(SIGNS):
            rows[-1] += [
                breakeven_text(scenario, rung.breakeven_s[side], SIGNS[side]),
                percent(rung.implied_alpha[side]),
            ]
    lines = [columns(rows), *(f"Never best: {rung.name}." for rung in rungs if not rung.ever_best)]
    return "\n".join(lines)


def best_action_text(rungs: list[Rung], s: float) -> str:
    return phrases.BEST_ACTION.format(action=best_action(rungs, s) or phrases.NO_ACTION)


def reverse_check_text(scenario: Scenario, check: ReverseCheck | None) -> str:
    if check is None:
        return ""
    lines = [
        f"At {scenario.wording.deviation(case.s)} you would {'act' if case.would_act else 'not act'}: "
        f"the model {'agrees' if case.would_act == case.model_acts else 'DISAGREES'}."
        for case in check.cases
    ]
    rows = [
        (name, amount(scenario.model[name]), stretches_text(ends))
        for name, ends in check.agreeing_values.items()
    ]
    return "\n".join([*lines, columns([("Input", "Stated", "Agrees with you at"), *rows])])


def stretches_text(stretches: list[tuple[float, float]]) -> str:
    def stretch(low: float, high: float) -> str:
        if low == -inf:
            return "any value" if high == inf else f"up to {amount(high)}"
        return f"{amount(low)} or more" if high == inf else f"{amount(low)} to {amount(high)}"

    return ", or ".join(stretch(*ends) for ends in stretches) or "no value"
