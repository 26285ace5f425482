"""What a student's later answers should be, given their own earlier ones."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import copysign
from typing import Any

import scipy

import xladdin
from xladdin_generator.marking.attempts import Attempt
from xladdin_generator.marking.batches import for_each
from xladdin_generator.marking.questions import tail_chance

# By the question's name, each value that the student's own answers lead to.
Consequences = dict[str, list[Any]]

# The questions that one of the engine's functions answers, under the same name.
_OF_THE_ESTIMATE = ("bayes_factor", "posterior_null", "expected_loss", "verdict")
_OF_THE_SIDE = ("breakeven_s", "implied_alpha")


def consequences(attempts: Sequence[Attempt]) -> list[Consequences]:
    """For each attempt's wrong answers. The engine is called once a question for the whole class."""
    found: list[Consequences] = [defaultdict(list) for _ in attempts]
    calls = defaultdict(list)
    for own, attempt in zip(found, attempts, strict=True):
        for name, value in _by_hand(attempt) if attempt.wrong else ():
            own[name].append(value)
        for name, inputs in _by_calculator(attempt) if attempt.wrong else ():
            if name in attempt.wrong:
                calls[name].append((own, inputs))
    for name, cases in calls.items():
        values = for_each(getattr(xladdin, name), [inputs for _, inputs in cases])
        for (own, _), value in zip(cases, values, strict=True):
            own[name].append(value)
    return found


def followed_answers(attempt: Attempt, own: Consequences) -> dict[str, Any]:
    """The wrong answers that follow from the student's own, each with the value that those lead to."""
    return {name: value for name in attempt.wrong for value in own[name] if attempt.matches(name, value)}


def other_side_alphas(attempts: Sequence[Attempt]) -> list[float | None]:
    """For each attempt with a wrong α, that of the side on which S does not lie."""
    rules = {
        place: attempt.entry.setting.inputs
        | {"se": attempt.entry.setting.se, "side": _side(-(attempt.exact("s") or 0))}
        for place, attempt in enumerate(attempts)
        if attempt.entry.setting and "implied_alpha" in attempt.wrong
    }
    alphas = dict(zip(rules, for_each(xladdin.implied_alpha, [*rules.values()]), strict=True))
    return [*map(alphas.get, range(len(attempts)))]


def _by_hand(attempt: Attempt) -> Iterator[tuple[str, float]]:
    """The steps that need none of the inputs, so that a key of any format allows them."""
    if attempt.estimate and attempt.df:
        s, se = attempt.estimate
        yield "p", tail_chance(abs(s) / se, attempt.df)
        if (breakeven := attempt.stated("breakeven_s")) is not None:
            yield "implied_alpha", tail_chance(abs(breakeven) / se, attempt.df)
    factor, posterior = attempt.exact("bayes_factor"), attempt.exact("posterior_null")
    if factor and posterior and (own_factor := attempt.stated("bayes_factor") or 0) > 0:
        prior_odds_of_a_fault = (1 / posterior - 1) / factor
        yield "posterior_null", 1 / (1 + prior_odds_of_a_fault * own_factor)


def _by_calculator(attempt: Attempt) -> Iterator[tuple[str, dict[str, Any]]]:
    """The questions' names, each with the inputs that the student would have typed."""
    setting = attempt.entry.setting
    if not (setting and attempt.estimate):
        return
    s, se = attempt.estimate
    model = setting.inputs | {"se": se}
    if attempt.estimate != (attempt.exact("s"), attempt.exact("se")):
        for name in _OF_THE_ESTIMATE:
            yield name, model | {"s": s} | ({"ranges": setting.ranges} if name == "verdict" else {})
        for name in _OF_THE_SIDE:
            yield name, model | {"side": _side(s)}
    p = attempt.stated("p")
    if "p" in attempt.wrong and p and 1e-12 < p < 1:
        # The verdict can also be read from p and the band of α, and so from the S that has this p.
        z = max(-scipy.special.stdtrit(attempt.df, p), 0)
        yield "verdict", model | {"s": copysign(z * se, s), "ranges": setting.ranges}


def _side(s: float) -> str:
    return "left" if s < 0 else "right"
