"""Which suspects are totals, as their figures show."""

from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np

from xladdin_generator.tabular.suspects import STANDS_FAR_OUT, STANDS_OUT, Family, Stretches, Suspects

_DATA, _DOUBT, _TOTAL = range(3)
# A match is proof if a row of data would give it with less than this chance.
_PROOF = 0.005
# A total may have been worked out before its rows were rounded. It may miss by this share of their spread.
_ROUNDING = 0.002
# What that chance is multiplied by for a second sign of totals, and for a word that is often a label.
_SECOND_SIGN, _QUIET_WORD = 0.004, 10
_DECIMALS = range(-6, 10)


class Findings(NamedTuple):
    """Each holds cells by the number of their row."""

    totals: dict[int, str]
    doubtful: dict[int, str]
    unseen: dict[int, str]
    """The first row of each Total or Average that proved to be data, but that names no group."""


@np.errstate(all="ignore")
def judge(suspects: Suspects) -> Findings:
    """Suspects that are data count toward the totals below them, so they are released a family at a time."""
    found = Findings({}, {}, {})
    if not suspects.rows:
        return found
    table, families = suspects.stretches(), defaultdict[Family, list[int]](list)
    held, loud, odd, named = np.zeros((4, table.n.shape[1]), bool)
    for number, row in suspects.rows.items():
        families[row.family].append(number)
        held[number], loud[number], odd[number], named[number] = True, row.loud, row.odd, row.family.named
    while True:
        data = Stretches(
            *(np.where(held, none, own) for own, none in zip(table, (0, 0, 0, np.nan, np.nan), strict=True))
        )
        verdicts, fits = np.zeros(held.size, int), np.zeros(held.size, bool)
        for family, numbers in families.items():
            if (own := np.compress(held[numbers], numbers)).size:
                wary = own.size < len(numbers) if family.named else own.size == 1
                verdicts[own], fits[own] = _verdicts(
                    family, own, table.most[:, own], data, loud[own], odd[own], wary
                )
        verdicts = _in_blocks(verdicts, fits, held, named)
        if not (free := held & (verdicts == _DATA)).any():
            break
        first = suspects.rows[int(free.argmax())]
        if loud[free.argmax()] and first.family.position not in suspects.labels:
            found.unseen[first.row] = first.cell
        numbers = families[first.family]
        held[numbers] &= ~free[numbers]
        # The word has proved to be a label here.
        loud[numbers] = False
    for number in np.flatnonzero(held).tolist():
        row = suspects.rows[number]
        (found.totals if verdicts[number] == _TOTAL else found.doubtful)[row.row] = row.cell
    return found


def _verdicts(
    family: Family, numbers: Any, figures: Any, data: Stretches, loud: Any, odd: Any, wary: bool
) -> tuple[Any, Any]:
    """Each member's verdict, and whether its figures fit all the data or those since the member before it.

    `wary` is for a lone row with no name, or a name that data have too. A total must then be far larger.
    """
    whole = data.joined([0])
    runs = Stretches(
        *(own[:, :-1] for own in data.joined([0, *np.minimum(numbers + 1, data.n.shape[1] - 1)]))
    )
    filled = ~np.isnan(figures).all(axis=0)
    if family.statistic == "sum" and (verdict := _as_subtotals(figures, whole)):
        return verdict, True
    # A pivot table calls its averages totals too.
    statistics = ["sum", "mean"] if family.named and family.statistic == "sum" else [family.statistic]
    chances, large = [], np.zeros(numbers.size, bool)
    for scope in whole, runs:
        chance = np.min([_chance(figures, statistic, scope) for statistic in statistics], axis=0)
        sums = np.isfinite(_chance(figures, "sum", scope)) & (family.statistic == "sum")
        sums &= _above(figures, whole if family.named else scope, STANDS_OUT).any(axis=0)
        if family.named:
            chance *= np.where(loud, 1, _QUIET_WORD) * np.where(sums, _SECOND_SIGN / _QUIET_WORD, 1)
        chance *= np.where(odd, _SECOND_SIGN, 1)
        chances.append(np.where(filled & (family.named | sums), chance, np.inf))
        large |= sums
    # A table has its grand total once or twice, while many small whole numbers equal their rounded mean.
    chances[0] += np.inf if np.isfinite(chances[0]).sum() > 2 else 0
    fits = np.isfinite(np.minimum(*chances))
    evidence = min(chances[0].min(), chances[1][np.isfinite(chances[1])].clip(max=1).prod())
    # Several rows that look like data must all fit, and not just as any of them would.
    few_or_marked = filled.sum() <= 2 or 2 * (odd | large)[filled].sum() > filled.sum()
    if 2 * fits.sum() > filled.sum() if few_or_marked else fits[filled].all() and evidence < 1:
        if evidence < _PROOF and (not wary or _above(figures, whole, STANDS_FAR_OUT).any()):
            return np.where(fits | ~filled, _TOTAL, _DOUBT), fits
        return np.where(loud | large, _DOUBT, _DATA), fits
    if not filled.any():
        return np.where(loud, _TOTAL, _DATA), True
    stands_out = (_above(figures, whole, STANDS_OUT) | np.isnan(figures)).all(axis=0) & filled
    near = np.any([abs(figures / scope.sum - 1) < 0.25 for scope in (whole, runs)], axis=(0, 1))
    stands_out &= family.named and family.statistic == "sum"
    return np.where((loud & odd) | (stands_out & (loud | near)), _DOUBT, _DATA), fits & (numbers.size == 1)


def _in_blocks(verdicts: Any, fits: Any, held: Any, named: Any) -> Any:
    """Neighbours that fit share the best verdict. At the foot, no suspect under a total is data."""
    blocks = np.cumsum(~held)
    best = np.zeros(blocks[-1] + 1, int)
    np.maximum.at(best, blocks, verdicts)
    under_total = (
        named & (blocks == blocks[-1]) & (np.maximum.accumulate(verdicts * (blocks == blocks[-1])) == _TOTAL)
    )
    return np.where(fits & named, best[blocks], np.maximum(verdicts, under_total * _DOUBT))


def _as_subtotals(figures: Any, whole: Stretches) -> int:
    """Subtotals, wherever they stand, add up to the data once for each level of them."""
    total, count = np.nansum(figures, axis=1, keepdims=True), figures.shape[1]
    levels = np.round(abs(total).sum() / abs(whole.sum).sum())
    chance = _chance(total / levels, "sum", whole)[0]
    if not (1 <= levels < count and STANDS_OUT * count <= levels * whole.n.max() and chance < np.inf):
        return _DATA
    # Two small sums are often equal by chance, so the rows must also be larger than data.
    large = _above(figures, whole, STANDS_OUT).any(axis=0)
    if not large.any():
        return _DATA
    return _TOTAL if chance < _PROOF or large.mean() > 0.5 else _DOUBT


def _above(figures: Any, scope: Stretches, times: float) -> Any:
    return abs(figures) > times * np.fmax(abs(scope.least), abs(scope.most))


def _chance(figures: Any, statistic: str, scope: Stretches) -> Any:
    """Roughly, that data would match the statistic as well as each row does. Infinite if it does not."""
    mean = scope.sum / scope.n
    squares = np.maximum(scope.squares - mean * scope.sum, 0)
    sd = np.sqrt(squares / scope.n)
    if statistic == "median":
        return np.where(
            ((figures < scope.least) | (figures > scope.most) | (scope.n == 0)).any(axis=0), np.inf, 1
        )
    if statistic == "sd":
        miss = np.fmin(abs(figures - sd), abs(figures - np.sqrt(squares / (scope.n - 1))))
    else:
        miss = abs(figures - (mean if statistic == "mean" else getattr(scope, statistic)))
    spread = np.fmax(np.fmin(2.5 * sd, scope.most - scope.least), abs(figures - mean))
    step, whole_numbers = (
        _last_digit(figures),
        (scope.least % 1 == 0) & (scope.most % 1 == 0) & (scope.sum % 1 == 0),
    )
    close = miss <= np.fmax(0.5001 * np.minimum(step, np.where(whole_numbers, 1, 0.1)), _ROUNDING * spread)
    chance = np.where(close & (scope.n > 0), np.fmin(np.maximum(step, 2 * miss) / spread, 1), np.inf)
    return np.where(np.isnan(figures), 1, chance).prod(axis=0)


def _last_digit(figures: Any) -> Any:
    """The unit of each number's last digit that is not 0."""
    ends = [np.round(figures, decimals) == figures for decimals in _DECIMALS]
    return np.select(ends, [10.0**-decimals for decimals in _DECIMALS], abs(figures) * 1e-12)
