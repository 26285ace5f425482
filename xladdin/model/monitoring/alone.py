"""The verdict on each of many checks by itself, of which few need to be worked out.

Checks of one size share a rule, and the estimates that it ignores form an interval. So they are judged from
the outside in, until one at each end is ignored.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from xladdin.model.beliefs import updated
from xladdin.model.counting import as_estimate, is_count
from xladdin.model.problem import problem_from
from xladdin.model.screening import screened_rule
from xladdin.model.verdict import VERDICTS, Ground, rule
from xladdin.numerics.lanes import FEW, Lanes, portions, spread, take

BY_STRENGTH = ("ignore", "think", "act")
_STRENGTHS = np.array([BY_STRENGTH.index(verdict) for verdict in VERDICTS])
_GROWTH = 8


def strength_alone(given: Mapping[str, Lanes]) -> Any:
    """Positions in `BY_STRENGTH`. The inputs that may change over time are flat arrays."""
    shared = ("size", "exposure") if is_count(given) else ("se", "df")
    checks = as_estimate(given) if is_count(given) else dict(given)
    sizes = np.nan_to_num([checks[name] for name in shared])
    order = np.lexsort((checks["s"], *sizes))
    opens_rule = np.append(True, np.diff(sizes[:, order]).any(axis=0))
    starts, owner, place = np.flatnonzero(opens_rule), np.cumsum(opens_rule) - 1, np.arange(order.size)
    depth = np.minimum(place - starts[owner], np.append(starts[1:], order.size)[owner] - 1 - place)
    strength, pending, limit = np.zeros(order.size, int), np.ones(order.size, bool), 1
    ignored = ~pending
    while pending.any():
        chosen = np.flatnonzero(pending & (depth < limit))
        strength[order[chosen]] = found = _judged(checks, order[chosen])
        ignored[chosen], pending[chosen] = found == 0, False
        lowest = np.minimum.reduceat(np.where(ignored, place, order.size), starts)
        highest = np.maximum.reduceat(np.where(ignored, place, -1), starts)
        pending &= (place < lowest[owner]) | (place > highest[owner])
        limit *= _GROWTH
    return strength


def _judged(checks: dict[str, Lanes], index: Any) -> Any:
    ranges = {name: ends for name, ends in checks["ranges"].items() if name != "persistence"}
    grounds, normal = np.zeros(index.size, int), np.isinf(spread(checks["df"], index))
    # For one short series, the arrays below would take a fifth of the whole time.
    plain = index.size <= FEW and not ranges and normal.all()
    if plain and all(_is_cheap(take(checks, lane)) for lane in index):
        return np.full(index.size, _STRENGTHS[Ground.QUIET])
    judge = rule if ranges.keys() & {"se", "df"} else screened_rule
    for alike in map(np.flatnonzero, (normal, ~normal)):
        for portion in portions(alike.size):
            block = alike[portion]
            grounds[block] = judge(spread(checks, index[block]), ranges).ground
    return _STRENGTHS[grounds]


def _is_cheap(check: dict[str, Lanes]) -> bool:
    """Whether acting costs more than the deviation does, both as expected and as seen."""
    problem = problem_from(check)
    return max(problem.loss_at(check["s"] / check["se"]), updated(check).expected_loss) < problem.cost
