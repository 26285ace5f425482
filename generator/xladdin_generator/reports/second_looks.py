"""Other honest readings of the same data. A verdict that one of them overturns becomes *think*."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from xladdin.inference.disagreement import Parts
from xladdin.inference.moments import Marks, Moments, Positions
from xladdin.inference.samples import CAPS, Samples
from xladdin.inference.scatter import WIDER, Scatter, strays, typical_variance, wild_limit
from xladdin.inference.second_look import (
    BY_OWN_SCATTER,
    Doubt,
    if_capped,
    listed,
    wild_values_sentence,
    without_stray,
    without_wild,
)
from xladdin.inference.wild import beyond_any_tail
from xladdin.numerics.quadrature import Array
from xladdin_generator.reports.estimates import Estimates
from xladdin_generator.reports.observations import Observations
from xladdin_generator.reports.raw_data import Basis
from xladdin_generator.reports.report_parts import NamedParts

# A like-for-like estimate this near the plain one, in standard errors, differs only by chance in the split.
_NEAR = 0.5
# A pooled variance this many times the typical one is seldom chance.
_INFLATED = 2


class SecondLook(NamedTuple):
    doubt: Doubt
    rows: Positions
    """A row may come several times, and then the first that overturns its verdict counts."""
    figures: dict[str, Array]
    """Those of `rows`, in this reading."""
    opening: Callable[[int], str]
    """For a place in `rows`, the words that lead up to its estimate."""
    only_alarms: bool = False
    """Whether it counts only by turning an *ignore* into *act*."""
    spares_ignore: Marks | bool = False
    """For each of `rows`, whether an *ignore* stands whatever this look finds."""


def without_wild_values(rows: Estimates, basis: Basis, samples: Samples) -> Iterator[SecondLook]:
    """Also names the wild values in the notes, whether or not a verdict hangs on them."""
    limit = wild_limit(samples, basis.scatter)
    rest = samples.within(limit)
    wild_count = _of_both_arms(basis, samples.moments.n - rest.n)
    chosen = np.flatnonzero(rows.usable & (wild_count > 0))
    if chosen.size:
        _name_wild_values(rows, chosen, basis, wild_value_sentences(basis, samples, limit))
        figures = basis.figures(chosen, *basis.of_rows(rest.with_some_scatter(samples.moments), chosen))
        surely_wild = samples.moments.n - samples.within(beyond_any_tail(samples.median, limit)).n
        may_be_real = _of_both_arms(basis, surely_wild)[chosen] == 0
        yield SecondLook(
            Doubt.WILD,
            chosen,
            figures,
            lambda at: without_wild(wild_count[chosen[at]]),
            spares_ignore=may_be_real,
        )
    if basis.scatter:
        yield _by_own_scatter(rows, basis, rest, rest.variance > WIDER**2 * basis.scatter.variance)
    if basis.scatter and basis.scatter.df < np.inf:
        yield from _by_typical_scatter(rows, basis, rest, basis.scatter)


def _by_typical_scatter(
    rows: Estimates, basis: Basis, moments: Moments, pooled: Scatter
) -> Iterator[SecondLook]:
    """A few groups may widen a pooled sd although none of them stands out by itself."""
    typical = typical_variance(moments)
    if pooled.variance[0] > _INFLATED * typical:
        chosen = np.flatnonzero(rows.usable)
        se = rows.figures["se"][chosen] * np.sqrt(typical / pooled.variance[0])
        opening = "Some groups widen the pooled sd. By that of a typical group"
        figures = {"s": rows.figures["s"][chosen], "se": se}
        yield SecondLook(Doubt.SCATTER, chosen, figures, lambda _: opening, only_alarms=True)


def _by_own_scatter(rows: Estimates, basis: Basis, moments: Moments, wider: Marks) -> SecondLook:
    """For the groups that a known or pooled sd does not fit, as after a slip in a group of two."""
    affected = rows.usable & (_of_both_arms(basis, wider.astype(float)) > 0)
    rows.note(affected, f"The values scatter over {WIDER} times as much as is usual. Is one a typing error?")
    chosen = np.flatnonzero(affected)
    by_own = basis._replace(comparison=basis.comparison._replace(scatter=None, control_scatter=None))
    figures = by_own.figures(chosen, *basis.of_rows(moments, chosen))
    return SecondLook(Doubt.WILD, chosen, figures, lambda _: BY_OWN_SCATTER)


def without_a_stray(rows: Estimates, basis: Basis, samples: Samples, ignored: Marks) -> SecondLook:
    """For groups against a target."""
    values, others = strays(samples, basis.scatter)
    chosen = np.flatnonzero(ignored & ~np.isnan(values))
    figures = basis.figures(chosen, others.at(chosen), None)
    return SecondLook(
        Doubt.WILD, chosen, figures, lambda at: without_stray(values[chosen[at]]), only_alarms=True
    )


def with_values_pulled_in(rows: Estimates, basis: Basis, samples: Samples, costly: Marks) -> SecondLook:
    """Values that lie farther on the costly side widen the scatter, but must not calm the verdict."""
    chosen = np.flatnonzero(costly)
    direction = np.sign(rows.figures["s"] * basis.comparison.factor)
    caps, capped = samples.capped(basis.group[chosen], direction[chosen])
    chosen = np.tile(chosen, len(CAPS))
    own, control = basis.of_rows(samples.moments, chosen)
    figures = basis.figures(chosen, capped.with_some_scatter(own), control)
    same_side = figures["s"] * rows.figures["s"][chosen] > 0
    chosen, caps = chosen[same_side], caps[same_side]
    return SecondLook(
        Doubt.SCATTER,
        chosen,
        {name: values[same_side] for name, values in figures.items()},
        lambda at: if_capped(caps[at], direction[chosen[at]]),
        only_alarms=True,
    )


def with_bounds_as_values(rows: Estimates, basis: Basis, bounds: Observations) -> SecondLook:
    """Cells such as <490 are not missing by chance."""
    groups = basis.moments.n.size
    joined = Moments(*map(np.concatenate, zip(basis.moments, bounds.moments, strict=True)))
    moments = joined.merged(np.append(np.arange(groups), bounds.group), groups)
    chosen = np.flatnonzero(rows.usable & (_of_both_arms(basis, moments.n - basis.moments.n) > 0))
    figures = basis.figures(chosen, *basis.of_rows(moments, chosen))
    return SecondLook(Doubt.BOUNDS, chosen, figures, lambda _: "With each bound taken as the value,")


def part_by_part(rows: Estimates, basis: Basis, named: NamedParts, is_fault: bool) -> Iterator[SecondLook]:
    parts, count = named.parts, len(rows.labels)
    comparison = basis.comparison
    odd = parts.odd(comparison, count)
    chosen = np.flatnonzero(rows.usable & (np.bincount(parts.row, odd, count) > 0))
    odd_places = np.flatnonzero(odd)

    def odd_names(at: int) -> str:
        return listed([named.name(place) for place in odd_places[parts.row[odd_places] == chosen[at]]])

    def look(kept: Marks, opening: str, only_alarms: bool) -> SecondLook:
        figures = basis.figures(chosen, *_added_up(parts, kept, count, chosen))
        return SecondLook(Doubt.PARTS, chosen, figures, lambda at: opening.format(odd_names(at)), only_alarms)

    yield look(~odd, "The other rows disagree with {}. From those others", False)
    if is_fault:
        yield look(odd, "The other rows disagree with {}. From that alone", True)
    if parts.control is not None:
        alike = parts.like_for_like(comparison, count)
        shifted = np.flatnonzero(
            rows.usable & (abs(alike.s - rows.figures["s"]) > _NEAR * rows.figures["se"])
        )
        figures = {"s": alike.s[shifted], "se": alike.se[shifted]}
        opening = f"The split between the arms shifts with {named.by}. Like for like,"
        yield SecondLook(Doubt.PARTS, shifted, figures, lambda _: opening)


def _added_up(parts: Parts, kept: Marks, count: int, rows: Positions) -> tuple[Moments, Moments | None]:
    own, control = parts.added_up(kept, count)
    return own.at(rows), None if control is None else control.at(rows)


def _of_both_arms(basis: Basis, of_groups: Array) -> Array:
    """For each row, its group's figure plus its control's."""
    return of_groups[basis.group] + (0 if basis.control is None else of_groups[basis.control])


def _name_wild_values(rows: Estimates, chosen: Positions, basis: Basis, sentences: dict[int, str]) -> None:
    for row in chosen.tolist():
        if basis.group[row] in sentences:
            rows.notes[row].append(sentences[basis.group[row]])
        if basis.control is not None and basis.control[row] in sentences:
            rows.notes[row].append(f"Control: {sentences[basis.control[row]]}")


def wild_value_sentences(basis: Basis, samples: Samples, limit: Array) -> dict[int, str]:
    """A sentence for each group that has any."""
    observed = basis.observations
    wild = observed.at(abs(observed.value - samples.median[observed.group]) > limit[observed.group])
    values, rows = defaultdict[int, list[float]](list), defaultdict[int, list[int]](list)
    for group, row, value in zip(wild.group.tolist(), wild.row.tolist(), wild.value.tolist(), strict=True):
        values[group].append(value)
        rows[group].append(row)
    return {group: wild_values_sentence(values[group], rows[group]) for group in values}
