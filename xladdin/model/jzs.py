"""The JZS t-test: a Cauchy prior on the effect size, and Jeffreys's prior on the variance.

A Cauchy is a mixture of normals. With h the precision of such a normal, in standard errors,

    BF10 = √(a/2π) ∫ e^(−ah/2) (1 + h)^(−1/2) K(h) dh,    a = n·scale²,    K = (1 + r)^((ν+1)/2),

where r = t²/(ν + (ν + t²)·h). The side that the data oppose has 2·P(T > √((ν+1)·r)) as a further
factor, for ν + 1 degrees of freedom, and the other side is what remains of twice the two-sided value.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import scipy
from numpy.polynomial.laguerre import laggauss

from xladdin.numerics.lanes import INFINITY, Lanes, larger, like, patch, portions, take, where
from xladdin.numerics.roots import first_rise, first_root

# The trapezoidal rule in ln h, with the nodes below the integrand's first scale squeezed together.
# They run on far enough for any t and scale, and are used a panel at a time until the rest cannot matter.
_STEP, _PANEL = 0.4, 28
_PLACES = (-3.2 + _STEP * np.arange(60 * _PANEL)).reshape(-1, _PANEL)
_NODES = np.exp(_PLACES - np.exp(-_PLACES)) / 2
_WEIGHTS = _STEP * _NODES * (1 + np.exp(-_PLACES))
_NEGLIGIBLE = 1e-11
# Lanes are integrated in batches that stay in the processor's cache.
_BATCH = 512
# Past this ln K a Student tail is near underflow, and Gauss–Laguerre is exact to rounding.
_FAR_TAIL = 200
_LAGUERRE = tuple(zip(*laggauss(4), strict=True))
# No critical t is sought beyond 1e100, where α is below 1e-100.
_FARTHEST = np.arcsinh(1e100)


class Design(NamedTuple):
    df: Lanes
    spread: Lanes
    """a: the square of the prior's scale, in standard errors."""
    share_right: Lanes


def log_bayes_factor(design: Design, t: Lanes) -> Lanes:
    df, spread, share_right = design
    power, ratio = (df + 1) / 2, t * t / df
    # K is integrated as a share of K(0), so that nothing overflows.
    both = power * np.log1p(ratio) + _log_mixture(_falling_kernel, power * ratio, spread, power, ratio)
    share = where(t < 0, 1 - share_right, share_right)
    return patch(both, share != 0.5, _uneven, both, share, spread, power, ratio)


def _uneven(both: Lanes, share: Lanes, spread: Lanes, power: Lanes, ratio: Lanes) -> Lanes:
    """The log Bayes factor when `share` of the prior lies on the side that the data favour."""
    opposed = _log_mixture(_opposed_kernel, 0.0, spread, power, ratio)
    favoured = both + np.log(2 - np.exp(opposed - both))
    return np.logaddexp(np.log(share) + favoured, np.log1p(-share) + opposed)


def _falling_kernel(h: Lanes, power: Lanes, ratio: Lanes) -> Lanes:
    return np.exp(np.log1p(h / (1 + h) * ratio) * -power)


def _opposed_kernel(h: Lanes, power: Lanes, ratio: Lanes) -> Lanes:
    r = ratio / (1 + (1 + ratio) * h)
    log_kernel = power * np.log1p(r)
    kernel = 2 * scipy.special.stdtr(2 * power, -np.sqrt(2 * power * r)) * np.exp(log_kernel)
    if (far := log_kernel > _FAR_TAIL).any():
        kernel[far] = _far_opposed_kernel(np.broadcast_to(power, r.shape)[far], r[far])
    return kernel


def _far_opposed_kernel(power: Lanes, r: Lanes) -> Lanes:
    """The incomplete beta function behind the tail, as a Laplace integral in which K cancels."""
    mean = sum(weight / np.sqrt(r - np.expm1(-node / power)) for node, weight in _LAGUERRE)
    return mean * np.sqrt((1 + r) / np.pi) * scipy.special.poch(power, 0.5) / power


def _log_mixture(kernel: Callable[..., Lanes], fall: Lanes, spread: Lanes, *arguments: Lanes) -> Lanes:
    """ln √(a/2π) ∫ e^(−ah/2) (1 + h)^(−1/2) kernel(h) dh, for a kernel that starts to fall at this rate."""
    rate = spread / 2
    lanes = (1 / (rate + fall + 0.5), rate, *arguments)
    if type(rate) is np.ndarray:
        batches = (take(lanes, own) for own in portions(rate.size, _BATCH))
        area = np.concatenate([_area(kernel, 0, 0.0, *batch) for batch in batches])
    else:
        area = _area(kernel, 0, 0.0, *lanes)
    return np.log(area * np.sqrt(rate / np.pi))


def _area(
    kernel: Callable[..., Lanes], panel: int, area: Lanes, unit: Lanes, rate: Lanes, *arguments: Lanes
) -> Lanes:
    """`area` plus all from this panel on."""
    h = np.multiply.outer(_NODES[panel], unit)
    heights = kernel(h, *arguments) * np.exp(h * -rate) / np.sqrt(1 + h)
    area = area + unit * _WEIGHTS[panel].dot(heights)
    unfinished = heights[-1] > _NEGLIGIBLE * area * rate
    return patch(area, unfinished, _area, kernel, panel + 1, area, unit, rate, *arguments)


class _Walk(NamedTuple):
    """A route along asinh t, on which `sense` × (the Bayes factor less its target) is to rise above zero."""

    design: Design
    target: Lanes
    origin: Lanes
    direction: float
    sense: float = 1.0

    @property
    def single_hump(self) -> bool:
        return self.sense < 0

    def t(self, x: Lanes) -> Lanes:
        return np.sinh(self.origin + self.direction * x)

    def height(self, x: Lanes) -> Lanes:
        return self.sense * (np.arcsinh(log_bayes_factor(self.design, self.t(x))) - np.arcsinh(self.target))

    def looks_ahead(self, x: Lanes) -> bool:
        return False

    def next_stop(self, x: Lanes) -> Lanes:
        ahead = larger(1.5 * x, x + 1)
        return where(self.direction * self.origin + ahead < _FARTHEST, ahead, INFINITY)


def alpha_at(design: Design, target: Lanes) -> Lanes:
    """The chance under H0 of a t whose log Bayes factor is at least `target`.

    The Bayes factor is convex in t/√(ν + t²), so it is below any target on one interval of t.
    """
    design = design._replace(share_right=larger(design.share_right, 1 - design.share_right))
    zero = like(target, 0.0)
    descent = _Walk(design, target, zero, -1.0, -1.0)
    depth = descent.height(zero)
    # With more of the prior on the right, the Bayes factor goes on falling to the left of t = 0.
    inside = where(depth > 0, zero, -INFINITY)
    inside = patch(inside, (depth <= 0) & (design.share_right > 0.5), _first_below, descent, depth)
    return patch(zero + 1, inside > -INFINITY, _chance_outside, design, target, inside)


def _first_below(descent: _Walk, depth: Lanes) -> Lanes:
    return -first_rise(descent, like(depth, 0.0), depth).high


def _chance_outside(design: Design, target: Lanes, inside: Lanes) -> Lanes:
    share = design.share_right
    right = _chance_beyond(_Walk(design, target, inside, 1.0))
    left = where(share == 1, 0.0, right)
    lopsided = (share > 0.5) & (share < 1)
    return right + patch(left, lopsided, _chance_beyond, _Walk(design, target, inside, -1.0))


def _chance_beyond(walk: _Walk) -> Lanes:
    start = like(walk.target, 0.0)
    x = first_root(walk, start, walk.height(start))
    return scipy.special.stdtr(walk.design.df, -walk.direction * walk.t(x))
