"""What a significance level chosen by habit costs, and what it says about your costs."""

import numpy as np

from xladdin.errors import refuse
from xladdin.functions.checks import check_scales
from xladdin.functions.decisions import MODEL, RULE_ARGUMENTS, RULE_CHECKS, RULE_EXAMPLE, RULE_REQUIRED
from xladdin.functions.declare import Given, declare
from xladdin.functions.inputs import OPEN_PROBABILITY, POSITIVE, PROBABILITY, Input
from xladdin.model.beliefs import Beliefs
from xladdin.model.breakeven import breakeven
from xladdin.model.likelihoods import likelihood_for
from xladdin.model.problem import SIGNS, problem_from
from xladdin.model.regret import regret, rescaled_breakeven
from xladdin.numerics.lanes import ZERO, Lanes, in_portions, larger

_HELP = "A one-sided significance level, such as 0.05."
ALPHA = Input("alpha", "Significance level", _HELP, OPEN_PROBABILITY, symbol="α")
_ANY_ALPHA = Input("alpha", "Significance level", _HELP, PROBABILITY, symbol="α")
_FACTOR = Input(
    "factor",
    "Factor",
    "How many times as large the cost of acting, or the odds that nothing is wrong, has become.",
    POSITIVE,
)


@declare(
    _ANY_ALPHA,
    *MODEL,
    arguments=f"alpha {RULE_ARGUMENTS}",
    required=f"alpha {RULE_REQUIRED}",
    checks=RULE_CHECKS,
    example={"alpha": 0.05} | RULE_EXAMPLE,
    outputs=("Regret",),
)
def alpha_regret(given: Given) -> Lanes:
    """What testing at this α costs per decision, on average, above the best rule.

    It is ∫ |E[loss | S] − action_cost|·p(S) dS over the estimates at which the two disagree. The other
    side keeps its break-even. What does testing at 5% cost me?
    """
    critical = likelihood_for(given["df"]).critical(given["alpha"])
    return in_portions(regret, critical, given, SIGNS[given["side"]], critical)


@declare(
    ALPHA,
    *MODEL,
    arguments="alpha se p_null decay loss_linear loss_quadratic null_width df side",
    required="alpha se p_null decay",
    checks=RULE_CHECKS,
    example={"alpha": 0.05, "se": 0.1, "p_null": 0.5, "decay": 4, "loss_linear": 20},
    outputs=("Cost of acting",),
)
def implied_cost(given: Given) -> Lanes:
    """The cost of acting at which this α would be the best one.

    It is E[loss | S] at the critical value of α. Testing at 5% is right only if a stop costs how much?
    """
    problem, direction = problem_from(given), SIGNS[given["side"]]
    critical = likelihood_for(given["df"]).critical(given["alpha"])
    cost = larger(Beliefs.of(problem).update(direction * critical).expected_loss, ZERO)
    found = breakeven(problem._replace(cost=cost), direction)
    refuse(
        ~(np.abs(found - critical) < 1e-4 * (1 + np.abs(critical))),
        f"alpha is {{}}, but no cost of acting makes that the best α on the {given['side']} side: "
        "the expected loss is not rising to a new height there. Try an α nearer to implied_alpha.",
        given["alpha"],
    )
    return cost


@declare(
    ALPHA,
    _FACTOR,
    *MODEL,
    arguments="alpha factor se decay df",
    required="alpha factor se decay",
    checks=[check_scales],
    example={"alpha": 0.05, "factor": 2, "se": 1, "decay": 1},
    outputs=("α",),
)
def rescale_alpha(given: Given) -> Lanes:
    """The α that is coherent with an earlier one, after the cost of acting has changed by a factor.

    With fixed losses, a point null and a one-sided prior, the break-even BF10 changes by that factor.
    5% was right, and now the sample costs double: what is right now?
    """
    likelihood = likelihood_for(given["df"])
    critical = likelihood.critical(given["alpha"])
    return likelihood.tail(in_portions(rescaled_breakeven, critical, given, critical, given["factor"]))
