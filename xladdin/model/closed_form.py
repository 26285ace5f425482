"""A piece's posterior mass and mean loss where prior × likelihood is a truncated normal curve."""

from typing import Any

import numpy as np
import scipy
from numpy import exp, log, ndarray
from numpy.polynomial.legendre import leggauss

from xladdin.model.likelihoods import Normal
from xladdin.model.losses import Polynomial
from xladdin.model.problem import Problem
from xladdin.numerics.lanes import INFINITY, ONE, Lanes, larger, patch, smaller, where

_Summary = tuple[Lanes, Lanes, Lanes]

_ROOT_HALF = 0.5**0.5
_ROOT_HALF_PI = (np.pi / 2) ** 0.5
# Below this slope erfcx would overflow, and the cut at 0 no longer shows.
_UNCUT = -25.0
# Above this slope the moments' recurrence cancels, and a continued fraction takes over.
_STEEP = 16.0
# Up to this change in the log curve six nodes are exact to 1e-11. They are quicker than a difference of two
# rays, which also cancels on a short interval.
_SHORT = 1.5
_NODES = [(float(root + 1) / 2, float(weight) / 2) for root, weight in zip(*leggauss(6), strict=True)]


def has_closed_form(problem: Problem) -> bool:
    polynomial = isinstance(problem.right.loss.segments[0].shape, Polynomial)
    return polynomial and isinstance(problem.likelihood, Normal) and problem.tail.normal_form is not None


def integrate_piece(piece: Any, z: Lanes, nearest: Lanes) -> tuple[Lanes, Lanes]:
    """The log mass, relative to the likelihood at θ = `nearest`, and the mean loss."""
    start, width, log_mass, decay, lead = piece.start, piece.width, piece.log_height, piece.decay, piece.lead
    constant, linear, quadratic = piece.loss
    if piece.sign < 0:
        z, nearest = -z, -nearest
    # The curve is exp(−slope·u − u²/2), with u in units of `spread`.
    slope = start - z
    log_mass = log_mass - (start - nearest) * (slope + nearest - z) * 0.5
    if not piece.null:
        rate, curvature = piece.tail.normal_form
        if rate:
            slope = slope + rate * decay
            log_mass = log_mass - rate * decay * lead
        if curvature:
            bend = curvature * decay * decay
            spread = (1 + bend) ** -0.5
            slope, width = (slope + bend * lead) * spread, width / spread
            linear, quadratic = linear * spread, quadratic * spread * spread
            log_mass = log_mass + log(spread) - 0.5 * bend * lead * lead
    if type(width) is not ndarray:
        log_area, mean, square = _interval(slope, width) if width < INFINITY else _ray(slope)
    else:
        bounded = width < INFINITY
        whole = (0.0, 0.0, 0.0) if bounded.all() else _ray(slope)
        log_area, mean, square = patch(whole, bounded, _interval, slope, width)
    return log_mass + log_area, constant + linear * mean + quadratic * square


def _ray(slope: Lanes) -> _Summary:
    """The log area, mean and mean square of exp(−slope·u − u²/2) for u > 0."""
    cut = larger(slope, _UNCUT)
    area = scipy.special.erfcx(cut * _ROOT_HALF) * _ROOT_HALF_PI
    mean = 1 / area - slope
    mean, square = patch((mean, 1 - slope * mean), slope > _STEEP, _steep_moments, slope)
    return log(area) + (slope - cut) * (slope + cut) * 0.5, mean, square


def _steep_moments(slope: Lanes) -> tuple[Lanes, Lanes]:
    ratio = 0.0
    for order in range(11, 1, -1):
        ratio = order / (slope + ratio)
    mean = 1 / (slope + ratio)
    return mean, mean * ratio


def _interval(slope: Lanes, width: Lanes) -> _Summary:
    """The same for 0 < u < width."""
    short = (abs(slope) + width + ONE) * width < _SHORT
    return patch(patch((0.0, 0.0, 0.0), short, _by_nodes, slope, width), ~short, _by_rays, slope, width)


def _by_rays(slope: Lanes, width: Lanes) -> _Summary:
    # Subtract the ray beyond the lower end, which is the smaller one, by looking from the higher end.
    fall = (slope + 0.5 * width) * width
    near = larger(slope, -slope - width)
    log_near, mean_near, square_near = _ray(near)
    log_far, mean_far, square_far = _ray(near + width)
    lost = exp(log_far - log_near - abs(fall))
    kept = 1 - lost
    mean = (mean_near - lost * (mean_far + width)) / kept
    square = (square_near - lost * (square_far + width * (2 * mean_far + width))) / kept
    rising = fall < 0
    return (
        log_near + log(kept) - smaller(fall, 0.0),
        where(rising, width - mean, mean),
        where(rising, square + width * (width - 2 * mean), square),
    )


def _by_nodes(slope: Lanes, width: Lanes) -> _Summary:
    tilt, bend = -slope * width, -0.5 * width * width
    area = first = second = 0.0
    for node, weight in _NODES:
        height = exp((tilt + bend * node) * node) * weight
        area += height
        height *= node
        first += height
        second += height * node
    return log(area * width), first / area * width, second / area * width * width
