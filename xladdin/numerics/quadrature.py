"""Adaptive Gauss–Legendre integration of many curves at once, in logarithms.

Each curve is given as *stretches* that run from a feature of the curve outward, with nodes that spread
geometrically. A stretch starts as one panel, and only the panels that need it are halved.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.polynomial.legendre import leggauss, legvander
from numpy.typing import NDArray

from xladdin.numerics.lanes import portions, take

Array: TypeAlias = NDArray[np.float64]

# Beyond a fall of e^-36 a density adds nothing that a double can hold.
NEGLIGIBLE_LOG = 36.0


class Curves(Protocol):
    """A tuple with a lane for each stretch."""

    @property
    def owners(self) -> Any:
        """The number of the curve to which each stretch belongs."""

    @property
    def scale(self) -> Array:
        """The distance over which the curve changes at the stretch's start. Its sign is the direction."""

    @property
    def length(self) -> Array: ...

    def integrand(self, u: Array) -> tuple[Array, Array]:
        """The log density, and a value to average, at offsets of shape nodes × stretches."""


class Rule(NamedTuple):
    nodes: Array
    weights: Array
    """Row 0 integrates. The others give the two highest Legendre coefficients, about the error's root."""

    @classmethod
    def of_order(cls, order: int) -> "Rule":
        roots, weights = leggauss(order)
        rows = np.vstack([np.ones(order), legvander(roots, order - 1).T[-2:] * order])
        return cls((roots[:, None] + 1) / 2, rows * weights / 2)


LONG_RULE = Rule.of_order(40)
# For a few panels, more nodes cost less than the halvings that they save.
_FEW_PANELS, _LONGEST_RULE = 80, Rule.of_order(64)
_SOME_PANELS = 400
# When there are more, each gets the first of these rules whose greatest span it is within.
_RULES = [(Rule.of_order(8), 0.25), (Rule.of_order(12), 0.8), (Rule.of_order(20), 1.7), (LONG_RULE, np.inf)]
ROUGHNESS = 1e-5
_ROUNDING = 1e-13
_MOST_HALVINGS = 40
_CUTS = np.array([0, 7, 18, np.inf])
# Of a stretch's length to its scale. From here on exp − 1 keeps its digits, and takes half as long as expm1.
_LEAST_RATIO = 0.05
# A curve that is rough in more places than this is at its rounding noise, which no halving removes.
_MOST_ROUGH = 12
# Nodes are evaluated in batches that stay in the processor's cache.
_BATCH = 60_000


class _Panels(NamedTuple):
    """Parts of stretches, on the logarithmic scale on which the nodes are evenly spread."""

    curves: Curves
    scale: Array
    begin: Array
    span: Array

    @classmethod
    def of(cls, curves: Curves) -> "_Panels":
        ratio = np.maximum(curves.length / np.abs(curves.scale), _LEAST_RATIO)
        span = np.log1p(ratio)
        return cls(curves, np.copysign(curves.length / ratio, curves.scale), 0 * span, span)

    def cut(self) -> "_Panels":
        """The same, with the very long ones in parts, which saves rounds of halving."""
        if not np.count_nonzero(self.span > _CUTS[1]):
            return self
        whole, part = np.nonzero(self.span[:, None] > _CUTS[:-1])
        curves, scale, _, span = take(self, whole)
        return _Panels(curves, scale, _CUTS[part], np.minimum(span, _CUTS[part + 1]) - _CUTS[part])

    def halved(self, chosen: Any) -> "_Panels":
        curves, scale, begin, span = take(self, np.flatnonzero(chosen).repeat(2))
        span = span / 2
        begin[1::2] += span[1::2]
        return _Panels(curves, scale, begin, span)

    def nodes(self, rule: Rule) -> tuple[Array, Array]:
        """The offsets, and the log of their spacing relative to `width`."""
        position = rule.nodes * self.span
        position += self.begin
        offset = np.exp(position)
        offset -= 1
        offset *= self.scale
        return offset, position

    def log_width(self) -> Array:
        return np.log(self.span * np.abs(self.scale))


def first_nodes(curves: Curves, rule: Rule) -> tuple[Array, Array]:
    """The offsets of the rule on whole stretches, and the log of the factor that its weights need."""
    panels = _Panels.of(curves)
    offset, log_spacing = panels.nodes(rule)
    return offset, log_spacing + panels.log_width()


def integrate(curves: Curves, count: int) -> tuple[Array, Array]:
    """The log area of each of `count` curves, and the mean of its value."""
    panels = _Panels.of(curves).cut()
    done: list[tuple[Any, Array, Array]] = []
    for halvings in range(_MOST_HALVINGS + 1):
        owners, (log_unit, sums) = panels.curves.owners, _evaluate(panels)
        sizes = np.abs(sums)
        size, roughness = sizes[:, 0], sizes[:, 1] + sizes[:, 2]
        done.append((owners, log_unit, sums[:, 0]))
        if halvings == _MOST_HALVINGS or not np.count_nonzero(roughness > ROUGHNESS * size):
            break
        # A panel's error is about roughness²/size, so one that is a small part of its curve may be rougher.
        # The floor leaves alone the panels that are too small to matter.
        top, *wholes = _totals([(own, unit, np.abs(values)) for own, unit, values in done], count)
        unit, whole = np.exp(log_unit - top[owners]), np.array(wholes)[:, owners]
        allowed = ROUGHNESS * np.sqrt((size * unit + 1e-16 * whole) * whole)
        rough = (roughness * unit > allowed).any(axis=0)
        # A huge logarithm has rounding errors that no halving removes.
        rough &= (roughness > _ROUNDING * np.abs(log_unit) * size).any(axis=0)
        if halvings > 3:
            rough &= np.bincount(owners, rough, count)[owners] <= _MOST_ROUGH
        if not np.count_nonzero(rough):
            break
        done[-1] = owners[~rough], log_unit[~rough], sums[:, 0, ~rough]
        panels = panels.halved(rough)
    top, area, moment = _totals(done, count)
    return top + np.log(area), moment / np.maximum(area, 1e-300)


def _totals(panels: list[tuple[Any, Array, Array]], count: int) -> tuple[Array, Any, Any]:
    """From (owners, log units, areas and moments) to each curve's log unit, area and moment."""
    joined = (np.concatenate(part, axis=-1) for part in zip(*panels, strict=True))
    owners, log_unit, sums = joined if len(panels) > 1 else panels[0]
    top = np.zeros(count) - 1e300
    np.maximum.at(top, owners, log_unit)
    area, moment = sums * np.exp(log_unit - top[owners])
    return top, np.bincount(owners, area, count), np.bincount(owners, moment, count)


def _evaluate(panels: _Panels) -> tuple[Array, Array]:
    """Each panel's log unit and, in that unit, a rule applied to the density and to density × value."""
    count = panels.span.size
    if count <= _FEW_PANELS:
        return _apply(_LONGEST_RULE, panels)
    if count <= _SOME_PANELS:
        return _apply(LONG_RULE, panels)
    log_unit, sums = np.empty(count), np.empty((2, 3, count))
    for rule, batch in batches(_RULES, panels.span):
        log_unit[batch], sums[:, :, batch] = _apply(rule, take(panels, batch))
    return log_unit, sums


def batches(rules: Sequence[tuple[Rule, float]], sizes: Array) -> Iterator[tuple[Rule, Any]]:
    """The places of the `sizes`, each with the first rule whose greatest size it is within."""
    classes = np.searchsorted([greatest for _, greatest in rules[:-1]], sizes)
    for number, (rule, _) in enumerate(rules):
        chosen, count = np.flatnonzero(classes == number), _BATCH // len(rule.nodes)
        yield from ((rule, chosen[own]) for own in portions(chosen.size, count))


def _apply(rule: Rule, panels: _Panels) -> tuple[Array, Array]:
    offset, log_spacing = panels.nodes(rule)
    density, value = panels.curves.integrand(offset)
    density += log_spacing
    peak = np.maximum.reduce(density, initial=-1e300)
    density -= peak
    np.exp(density, out=density)
    return peak + panels.log_width(), np.array([rule.weights @ density, rule.weights @ (density * value)])
