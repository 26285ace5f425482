"""The model in sentences, so that its owner can tell whether it says what they meant."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from xladdin.advice.arithmetic import BEYOND_REACH, Arithmetic, Value
from xladdin.advice.verdicts import Finding
from xladdin.advice.wording import Wording
from xladdin.advice.words import DecisionKind
from xladdin.model.verdict import Ground

_SHARES_BEYOND = {"half": 0.5, "tenth": 0.1, "hundredth": 0.01}


class StatedModel(NamedTuple):
    """In the user's own units. Sides are keyed by sign."""

    p_null: Value
    edge: Value
    share_right: Value
    decays: Mapping[float, Value]
    prior: Value
    cost: Value
    loss_at: Callable[[Value], Value]


class _Sentences(NamedTuple):
    how_often: str
    on_target: str
    exactly_on_target: str
    how_large: str
    how_costly: Mapping[float, str]
    acting: str
    conflict: str
    despite: str
    probably_fine: str
    within: str


_SIZES = "Half of those exceed {half}, 1 in 10 exceeds {tenth}, and 1 in 100 exceeds {hundredth}."
_LEAVING = "Leaving {direction} alone costs {half_cost} at {half}, and {tenth_cost} at {tenth}."
_SENTENCES = {
    DecisionKind.FAULT: _Sentences(
        how_often="Before you look at the data, something is wrong {wrong} of the time.",
        on_target="A deviation of up to {edge} either way counts as nothing wrong.",
        exactly_on_target="Any deviation at all counts as something wrong.",
        how_large="{share} of faults are {direction}. " + _SIZES,
        how_costly={1: _LEAVING, -1: _LEAVING},
        acting="To {action} costs {cost}, whether or not anything is wrong.",
        conflict="Your inputs conflict: up to {edge} counts as “nothing wrong”, yet leaving {edge} alone "
        "costs {loss}, more than acting.",
        despite="So acting pays although the chance that nothing is wrong is {chance}.",
        probably_fine="The chance that nothing is wrong is {chance}, but waiting risks more than acting "
        "costs: an expected loss of {expected} against {cost}.",
        within="The estimate is within the {edge} that counts as nothing wrong, but the truth may well lie "
        "beyond it.",
    ),
    DecisionKind.CHOICE: _Sentences(
        how_often="Before you look at the data, acting makes a real change {wrong} of the time.",
        on_target="A change of up to {edge} either way counts as no real change.",
        exactly_on_target="Any change at all counts as a real one.",
        how_large="{share} of real changes are {outcome}. " + _SIZES,
        how_costly={
            1: "Acting gains {half_cost} at {half} better, and {tenth_cost} at {tenth} better.",
            -1: "Acting does harm of {half_cost} at {half} worse, and {tenth_cost} at {tenth} worse.",
        },
        acting="To {action} costs {cost}, whatever it gains.",
        conflict="Your inputs conflict: up to {edge} counts as “no real change”, yet {edge} gains {loss}, "
        "more than acting costs.",
        despite="So acting pays although the chance of no real change is {chance}.",
        probably_fine="The chance of no real change is {chance}, but the possible gain is worth the cost: "
        "an expected {expected} against {cost}.",
        within="The estimate is within the {edge} that counts as no real change, but the truth may well lie "
        "beyond it.",
    ),
}
_TIMES_TOO_LARGE = 5
_IMPLAUSIBLE = (
    f"The estimate is over {_TIMES_TOO_LARGE} times as large as any but 1 in 100 of those that you expect. "
    "Check that it is the mean minus the target, and in the right unit."
)
_ON_TARGET_OUTSIDE = "On target, {share} of the items are outside the limits."
_BREAKEVEN_OUTSIDE = "At the break-even for {direction}, {at}, {share} of the items are outside."


def read_back(wording: Wording, model: StatedModel) -> list[Value]:
    """The last is empty unless the inputs conflict."""
    sentences, wording = _SENTENCES[wording.kind], _with_own_decimals(wording, model)
    on_target = wording.say(sentences.on_target, edge=wording.deviation(model.edge))
    return [
        wording.say(sentences.how_often, wrong=wording.percent(1 - model.p_null, 1)),
        wording.math.first_of((model.edge > 0, on_target), otherwise=sentences.exactly_on_target),
        *_side(wording, model, 1),
        *_side(wording, model, -1),
        wording.say(sentences.acting, cost=wording.money(model.cost)),
        wording.math.first_of(_conflict(wording, model, 1), _conflict(wording, model, -1), otherwise=""),
    ]


def _with_own_decimals(wording: Wording, model: StatedModel) -> Wording:
    """Enough for a typical fault and for the band's edge, whatever the sample's standard error is."""
    math = wording.math
    typical = model.edge + math.tail_quantile(model.prior, 0.5) / math.larger(*model.decays.values())
    decimals = math.larger(math.decimals(typical), math.decimals(10 * model.edge))
    return wording._replace(decimals=math.named("decimals", decimals))


def outside_limits(
    wording: Wording, share_outside: Callable[[Value], Value], breakevens: Mapping[float, Value]
) -> list[Value]:
    """What share of items is outside a specification: on target, and at each break-even, counted outward."""
    math = wording.math

    def share(deviation: Value) -> Value:
        chance = math.named("share outside", share_outside(deviation))
        percent = wording.percent(chance, math.decimals(100 * chance))
        return math.first_of((chance < 1e-8, "practically none"), otherwise=percent)

    sentences = [wording.say(_ON_TARGET_OUTSIDE, share=share(0.0))]
    for sign, outward in breakevens.items():
        fields = {
            "direction": wording.words["right" if sign > 0 else "left"],
            "at": wording.deviation(sign * outward),
        }
        exists = math.larger(outward, -outward) < BEYOND_REACH
        said = wording.say(_BREAKEVEN_OUTSIDE, share=share(sign * outward), **fields)
        sentences.append(math.first_of((exists, said), otherwise=""))
    return sentences


def explanation(
    wording: Wording, model: StatedModel, finding: Finding, posterior_null: Value, expected_loss: Value
) -> Value:
    """What an act needs said beside it: that the estimate may be a slip, or why calm figures mislead."""
    math, sentences = wording.math, _SENTENCES[wording.kind]
    within = math.all(model.edge > 0, math.larger(finding.s, -finding.s) <= model.edge)
    probably_fine = math.all(posterior_null > 0.5, expected_loss > model.cost)
    chance = wording.percent(posterior_null)
    odds = wording.say(
        sentences.probably_fine,
        chance=chance,
        expected=wording.money(expected_loss),
        cost=wording.money(model.cost),
    )
    conflicts, conflict = _conflict(wording, model, finding.direction)
    despite = wording.say("{conflict} " + sentences.despite, conflict=conflict, chance=chance)
    return math.first_of(
        (math.fails(math.equal(finding.ground, Ground.BEYOND_BAND)), ""),
        (_is_implausible(math, model, finding), _IMPLAUSIBLE),
        (math.all(conflicts, math.any(within, probably_fine)), despite),
        (probably_fine, odds),
        (within, wording.say(sentences.within, edge=wording.deviation(model.edge))),
        otherwise="",
    )


def _is_implausible(math: Arithmetic, model: StatedModel, finding: Finding) -> Value:
    decay = math.first_of((finding.direction > 0, model.decays[1]), otherwise=model.decays[-1])
    rare = model.edge + math.tail_quantile(model.prior, _SHARES_BEYOND["hundredth"]) / decay
    return finding.direction * finding.s > _TIMES_TOO_LARGE * rare


def _side(wording: Wording, model: StatedModel, sign: float) -> list[Value]:
    math, sentences = wording.math, _SENTENCES[wording.kind]
    distances = {
        name: math.named("distance", model.edge + math.tail_quantile(model.prior, share) / model.decays[sign])
        for name, share in _SHARES_BEYOND.items()
    }
    fields = {name: wording.deviation(distance) for name, distance in distances.items()}
    for name in "half", "tenth":
        loss = math.named("loss", model.loss_at(sign * distances[name]))
        # Harm is a negative loss.
        fields[f"{name}_cost"] = wording.money(sign * loss if wording.kind is DecisionKind.CHOICE else loss)
    fields |= {
        "share": wording.percent(model.share_right if sign > 0 else 1 - model.share_right),
        "direction": wording.words["right" if sign > 0 else "left"],
        "outcome": "gains" if sign > 0 else "harms",
    }
    return [wording.say(sentences.how_large, **fields), wording.say(sentences.how_costly[sign], **fields)]


def _conflict(wording: Wording, model: StatedModel, sign: Value) -> tuple[Value, Value]:
    """Whether a deviation that counts as nothing wrong is worth acting on, and the sentence that says so."""
    # Just inside the edge, where a fixed loss has not yet started.
    loss = wording.math.named("loss at the edge", model.loss_at(sign * model.edge * (1 - 1e-9)))
    fields = {"edge": wording.deviation(model.edge), "loss": wording.money(loss)}
    return loss > model.cost, wording.say(_SENTENCES[wording.kind].conflict, **fields)
